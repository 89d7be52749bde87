import { isQuery, type Statement, statementsIn } from '../sql-text.ts';
import { isNumber, isUnfilled } from '../values.ts';
import { defaultFile, type Verification } from './files.ts';
import { type Cell, type Section, sectionsOf, sqlFilesIn, type Table } from './sections.ts';

/** One expected value. */
export interface Check {
  /** Its place in the file. */
  id: number;
  /** The headings above it. */
  category: string[];
  label: string;
  /** The cells that say which value is meant, by their header. */
  keys: Record<string, string>;
  header: string;
  expected: string;
  sql?: string | undefined;
  /** The query serves the whole table, so this check's row must be found among its rows. */
  shared?: boolean;
  /** Why it cannot be run. */
  gap?: string | undefined;
}

type Source = Statement | { gap: string };

const EXPECTED = /expect|should be|correct|^want|ground truth/i;
const QUERY = /\b(query|sql)\b/i;
const NUMBER = /^(#|no\.?|test ?(#|id|no\.?)?)$/i;
const ASIDE = /^(notes?|comments?|sources?|actual\b.*|pass\w*|result|(last )?(verified|checked)\b.*|reference|)$/i;
const LABEL = /^\W*(?:(?:test|check)\s*#?|#)?\s*([a-z]*-?\d+)\b/im;

export function checksOf({ text, files }: Verification): Check[] {
  const fromFile = (path: string): Source[] =>
    Object.hasOwn(files, path) ? statementsIn(files[path]!) : [{ gap: `${path} was not found` }];
  const inCell = ({ source, text: shown }: Cell): Source[] => {
    if (isUnfilled(shown)) return [];
    const sql = source.replace(/<br ?\/?>/gi, '\n').replace(/^`+|`+$/g, '');
    const file = isQuery(sql) ? undefined : sqlFilesIn(source).at(-1);
    return file ? fromFile(file) : statementsIn(sql);
  };
  return sectionsOf(text)
    .flatMap((section) => {
      const named = section.parts.flatMap((part): (Table | Source)[] =>
        typeof part === 'string' ? fromFile(part) : [part],
      );
      const beside = named.every(isTable) && Object.hasOwn(files, defaultFile(section));
      const parts = beside ? [...named, ...fromFile(defaultFile(section))] : named;
      return pairUp(parts).flatMap(({ table, sources }) => tableChecks(section, table, sources, inCell));
    })
    .map((check, at) => ({ ...check, id: at + 1 }));
}

const isTable = (part: Table | Source): part is Table => 'rows' in part;

/** Queries go with the table after them if the section begins with one, and otherwise with the table before. */
function pairUp(parts: (Table | Source)[]): { table: Table; sources: Source[] }[] {
  const pairs = parts.filter(isTable).map((table) => ({ table, sources: [] as Source[] }));
  let at = parts[0] && isTable(parts[0]) ? -1 : 0;
  for (const part of parts) {
    if (isTable(part)) at += 1;
    else pairs[Math.min(at, pairs.length - 1)]?.sources.push(part);
  }
  return pairs;
}

function tableChecks(
  section: Section,
  table: Table,
  sources: Source[],
  inCell: (cell: Cell) => Source[],
): Omit<Check, 'id'>[] {
  const { headers } = table;
  const rows = table.rows.filter((row) => row.some(({ text }) => text !== ''));
  const where = (test: (header: string) => boolean): number[] => [...headers.keys()].filter((at) => test(headers[at]!));
  const [query] = where((header) => QUERY.test(header) && !EXPECTED.test(header));
  const [number] = where((header) => NUMBER.test(header));
  const telling = where((header) => !ASIDE.test(header)).filter((at) => at !== query);
  const marked = where((header) => EXPECTED.test(header));
  const values = marked.length > 0 ? marked : telling.slice(-1);
  const holdsNumbers = rows.some((row) => values.some((at) => isNumber(row[at]!.text)));
  // Such as a list of contacts.
  if (marked.length === 0 && query === undefined && sources.length === 0 && !holdsNumbers) return [];

  return rows.flatMap((row, nth) => {
    const others = telling.filter((at) => !values.includes(at) && row[at]!.text !== '');
    const keys = Object.fromEntries(others.map((at) => [headers[at]!, row[at]!.text]));
    const own = query === undefined ? [] : inCell(row[query]!);
    const id = number === undefined ? String(nth + 1) : row[number]!.text.replace('#', '');
    const [source, shared] = choose(
      own.length > 0 ? own : sources,
      id,
      own.length === 0 && sources.length === rows.length ? nth : undefined,
    );
    const sql = source && 'sql' in source ? source.sql : undefined;
    const fault = source && ('gap' in source ? source.gap : isQuery(source.sql) ? undefined : 'its SQL is not a query');
    const names = others.map((at) => (at === number && /^\d/.test(id) ? `#${id}` : row[at]!.text));
    return values.map((at) => ({
      category: section.path,
      label: [section.title, ...names, values.length > 1 && headers[at]].filter(Boolean).join(', ') || `Row ${id}`,
      keys,
      header: headers[at]!,
      expected: row[at]!.text.replace(/^(["'“‘])(.+)["'”’]$/, '$2'),
      sql,
      shared: shared && own.length === 0 && rows.length > 1,
      gap: isUnfilled(row[at]!.text) ? 'the expected value is not filled in' : fault,
    }));
  });
}

/** Of several queries, a row takes the one whose comment has its number, or else the one in its own place. */
function choose(sources: Source[], id: string, place: number | undefined): [Source | undefined, shared: boolean] {
  const labelOf = (source: Source): string | undefined =>
    'sql' in source ? LABEL.exec(source.comments)?.[1] : undefined;
  if (sources.length <= 1) return [sources[0], true];
  if (sources.every(labelOf)) return [sources.find((source) => labelOf(source) === id), false];
  if (place !== undefined) return [sources[place], false];
  return [{ gap: `it has ${sources.length} statements, and none is marked "-- #${id}"` }, false];
}
