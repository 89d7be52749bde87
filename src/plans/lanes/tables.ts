const PART = String.raw`\\?["\x60[]?\w+\\?["\x60\]]?`;
const NAME = String.raw`(?:${PART}\.)?${PART}`;
const NAMES = String.raw`${NAME}(?:\s*,\s*${NAME})*`;
const GUARDS = String.raw`(?:if\s+(?:not\s+)?exists\s+)?(?:only\s+)?`;

const patterns = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, 'gim'));

const SQL = patterns(
  String.raw`\b(?:create(?:\s+(?:virtual|unlogged))?|alter|rename)\s+table\s+${GUARDS}(${NAME})`,
  String.raw`\b(?:drop\s+table|truncate(?:\s+table)?)\s+${GUARDS}(${NAMES})`,
  String.raw`\b(?:(?:insert(?:\s+or\s+\w+|\s+ignore)?|replace|merge)\s+into|delete\s+from)\s+${GUARDS}(${NAME})`,
  String.raw`\bupdate\s+(?:or\s+\w+\s+)?${GUARDS}(${NAME})(?:\s+(?:as\s+)?\w+)?\s+(?:set|(?:(?:inner|left)\s+)?join)\b`,
  String.raw`\bcreate\s+(?:unique\s+)?(?:index|trigger)\b[^;]{0,200}?\bon\s+${GUARDS}(${NAME})`,
);
const PROSE = patterns(
  String.raw`(?:\b(?:the|a|an|new)\s+|(?=\x60))(${NAME})\s+(?:database\s+|db\s+)?table\b`,
  String.raw`(\x60\w+\x60(?:,?\s+(?:and\s+)?\x60\w+\x60){1,20})\s+tables\b`,
  String.raw`\btables?\s+(\x60[\w.]+\x60(?:,?\s+(?:and\s+)?\x60[\w.]+\x60)*)`,
  String.raw`^[ \t*-]*(?:database )?tables?\**:\**[ \t]*(${NAMES})`,
);
const NO_NAME =
  /^(the|an?|and|this|that|it|its|new|same|whole|none|database|db|hash|lookup|html|markdown|following|table|\d+)$/;

function namesIn(text: string, found: RegExp[]): string[] {
  const names = found
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .flatMap(([, list]) => list!.toLowerCase().split(/[\s,]+/))
    .map((name) => name.split('.').at(-1)!.replace(/\W/g, ''));
  return [...new Set(names.filter((name) => name !== '' && !NO_NAME.test(name)))];
}

/** The tables whose rows or shape the SQL in this text changes, in lower case and without their schema. */
export const tablesChangedBy = (text: string): string[] => namesIn(text, SQL);

/** The same for a task's text, which may also name a table in prose. */
export const tablesNamedIn = (text: string): string[] => namesIn(text, [...SQL, ...PROSE]);
