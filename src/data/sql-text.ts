export interface Statement {
  /** Without its comments and its semicolon. */
  sql: string;
  /** The comments before and inside it. */
  comments: string;
}

const QUOTED = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\$\$[^]*?\$\$/.source;
const TOKEN = new RegExp(String.raw`${QUOTED}|--.*|^[ \t]*#(?!>).*|/\*[^]*?\*/|;|[^]`, 'gm');
const COMMENT = /^(--|\/\*|\s*#.)/;

export function statementsIn(text: string): Statement[] {
  const statements = [{ sql: '', comments: '' }];
  for (const [token] of text.matchAll(TOKEN)) {
    const last = statements.at(-1)!;
    if (token === ';') statements.push({ sql: '', comments: '' });
    else if (!COMMENT.test(token)) last.sql += token;
    else Object.assign(last, { sql: `${last.sql} `, comments: `${last.comments}${token}\n` });
  }
  return statements.map(({ sql, comments }) => ({ sql: sql.trim(), comments })).filter(({ sql }) => sql !== '');
}

/** The engines also refuse to write. This keeps out what they would allow: settings, and writing files. */
export const isQuery = (sql: string): boolean =>
  /^[\s(]*(select|with|values|table)\b/i.test(sql) && !/\binto\b[^]*\b(outfile|dumpfile)\b/i.test(sql);

/** Replaces `:name` and `{name}` wherever `value` has one. A placeholder in quotes of its own counts too. */
export function fillIn(sql: string, value: (name: string) => string | undefined): string {
  const pattern = new RegExp(String.raw`'\{(\w+)\}'|${QUOTED}|::\w+|:(\w+)|\{(\w+)\}`, 'g');
  return sql.replace(pattern, (whole, ...names: (string | undefined)[]) => {
    const name = names.slice(0, 3).find(Boolean);
    return (name && value(name)) ?? whole;
  });
}
