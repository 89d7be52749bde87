import { asTyped, parseDocument } from '../plans/markdown/document.ts';

/** One list item, paragraph or table row of a policy file. */
export interface Statement {
  line: number;
  lastLine: number;
  /** On one line, without emphasis. Code spans stay. */
  text: string;
  /** The headings and lead-ins above it, outermost first. */
  under: { line: number; text: string }[];
  /** Other statements stand under it. */
  leads: boolean;
  /** For a table's row: each cell, with its column's heading. */
  cells?: { column: string; text: string }[];
}

const TABLE_RULE = /^\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?$/;
const TYPED_BULLET = /^[•◦▪–]\s+/;
const CONTINUES = /^[\p{Ll}`(]/u;

/** Reads a file that people write as prose. Code blocks and comments are examples, and state nothing. */
export function readStatements(text: string): { statements: Statement[]; lines: string[] } {
  const { prose, headings, lines } = parseDocument(text.replace(/\r\n?/g, '\n'));
  const levels = new Map(headings.map(({ line, depth }) => [line, depth]));
  const statements: Statement[] = [];
  // Headings rank 1 to 6, a paragraph that leads in 7, and items by their depth after that.
  let above: { rank: number; line: number; text: string; statement?: Statement }[] = [];
  let columns: string[] | undefined;
  for (const [at, { text: written, line, depth, starts }] of prose.entries()) {
    const words = unadorned(written);
    if (starts) columns = undefined;
    if (TABLE_RULE.test(written)) continue;
    if (TABLE_RULE.test(prose[at + 1]?.text ?? '')) {
      columns = cellsOf(words);
      continue;
    }
    const last = statements.at(-1);
    const wrapped = !starts && !columns && !TYPED_BULLET.test(written) && last?.lastLine === line - 1;
    if (wrapped && (depth > 0 || CONTINUES.test(words))) {
      Object.assign(last, { text: `${last.text} ${words}`, lastLine: line });
      continue;
    }
    const nesting = depth + Number(TYPED_BULLET.test(written) || columns !== undefined);
    const rank = levels.get(line) ?? 7 + nesting;
    above = above.filter((each) => each.rank < rank);
    if (levels.has(line)) {
      above.push({ rank, line, text: words });
      continue;
    }
    const leadsIn = ({ rank: own, statement }: (typeof above)[number]): boolean =>
      own !== 7 || /:$|^[^.!?]{1,40}$/.test(statement!.text);
    const leaders = above.filter(leadsIn);
    for (const { statement } of leaders) if (statement) statement.leads = true;
    const statement: Statement = {
      line,
      lastLine: line,
      text: words,
      under: leaders.map((each) => ({ line: each.line, text: each.statement?.text ?? each.text })),
      leads: false,
      cells: columns && cellsOf(words).map((cell, place) => ({ column: columns![place] ?? '', text: cell })),
    };
    statements.push(statement);
    above.push({ rank, line, text: words, statement });
  }
  return { statements, lines };
}

const cellsOf = (row: string): string[] =>
  row
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** The stars of a glob are not emphasis, with or without backticks around it. */
const unadorned = (text: string): string =>
  asTyped(text)
    .replace(TYPED_BULLET, '')
    .replace(
      /`[^`]+`|(?<![\w/.*])(\*{1,3}|_{1,2})(?=[\p{L}\d`])|(?<=[\p{L}\d`:!)]|[\p{L}`]\.)(\*{1,3}|_{1,2})(?![\w/*]|\.\w)/gu,
      (all, opens, closes) => (opens || closes ? '' : all),
    )
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim();
