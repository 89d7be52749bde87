import type { Database } from '../database.ts';
import type { Outcome, Rows } from '../engines/engine.ts';
import { fillIn } from '../sql-text.ts';
import { canonical, isNumber, matches, matchesAsFraction } from '../values.ts';
import type { Check } from './checks.ts';

export interface Finding {
  check: Check;
  result: 'pass' | 'fail' | 'gap';
  /** Expected against actual, or what is lacking. */
  text: string;
}

const VALUES_SHOWN = 3;

/** "Expected face amount ($)" and face_amount are one name. */
const nameOf = (header: string): string => header.toLowerCase().replace(/\(.*\)|expected|correct|[^\p{L}\d]/gu, '');

export async function runChecks(database: Database, checks: Check[], signal: AbortSignal): Promise<Finding[]> {
  const queries = checks.map(({ sql, keys, gap }) => {
    if (gap !== undefined || sql === undefined) return undefined;
    const cells = new Map(Object.entries(keys).map(([header, text]) => [nameOf(header), text]));
    return fillIn(sql, (name) => {
      const text = cells.get(nameOf(name));
      return text && database.engine.literal(isNumber(text) ? canonical(text) : text);
    });
  });
  const distinct = [...new Set(queries)].filter((sql) => sql !== undefined);
  const outcomes = new Map((await database.read(distinct, signal)).map((outcome, at) => [distinct[at], outcome]));
  return checks.map((check, at) => {
    const outcome = outcomes.get(queries[at]);
    if (!outcome) return { check, result: 'gap', text: check.gap ?? 'it has no query' };
    const shared = check.shared && queries[at] === check.sql;
    const siblings = checks.filter(
      (each) =>
        shared && each.shared && each.sql === check.sql && each.category === check.category && each.keys !== check.keys,
    );
    return { check, ...compare(check, siblings, outcome) };
  });
}

function compare(check: Check, siblings: Check[], outcome: Outcome): Omit<Finding, 'check'> {
  const { expected } = check;
  if ('error' in outcome)
    return { result: 'fail', text: `expected ${expected}, and the query failed: ${outcome.error}` };
  const actual = valuesFor(check, siblings, outcome);
  if (typeof actual === 'string') return { result: 'gap', text: actual };
  if (/^no rows?$/i.test(expected)) {
    return { result: actual.length === 0 ? 'pass' : 'fail', text: `expected no rows, actual ${actual.length}` };
  }
  if (actual.length === 0) return { result: 'fail', text: `expected ${expected}, and there is no such row` };
  const wrong = actual.filter((value) => !matches(expected, value));
  const shown = [...new Set(wrong.length > 0 ? wrong : actual)]
    .slice(0, VALUES_SHOWN)
    .map((value) => value?.slice(0, 200) ?? 'NULL');
  const among = wrong.length > 0 && actual.length > 1 ? ` (in ${wrong.length} of ${actual.length} rows)` : '';
  const text = `expected ${expected}, actual ${shown.join(', ')}${among}`;
  if (wrong.length === 0) return { result: 'pass', text };
  if (!wrong.every((value) => matchesAsFraction(expected, value))) return { result: 'fail', text };
  return { result: 'gap', text: `${text}. If the column holds fractions, write the fraction` };
}

/** Every value that the check speaks of, or why they cannot be told from the rest. */
function valuesFor({ keys, header }: Check, siblings: Check[], { columns, rows }: Rows): (string | null)[] | string {
  const names = columns.map(nameOf);
  const own = nameOf(header) === '' ? -1 : names.indexOf(nameOf(header));
  const wanted = Object.entries(keys)
    .map(([key, text]) => ({ at: nameOf(key) === '' ? -1 : names.indexOf(nameOf(key)), key, text }))
    .filter(({ at }) => at >= 0 && at !== own && columns.length > 1);
  const rest = [...columns.keys()].filter((at) => wanted.every((key) => key.at !== at));
  const column = own >= 0 ? own : rest.length === 1 ? rest[0] : undefined;
  if (column === undefined) return `its query gives ${columns.join(', ')}, and "${header}" does not say which is meant`;
  if (siblings.some((other) => wanted.every(({ key, text }) => other.keys[key] === text)))
    return "its query's columns do not tell this row from another. Name them as the table does";
  const isWanted = (row: Rows['rows'][number]): boolean =>
    wanted.every(({ at, text }) => matches(text, row[at]!) || text.toLowerCase() === row[at]?.toLowerCase());
  return rows.filter(isWanted).map((row) => row[column]!);
}
