import MarkdownIt from 'markdown-it';
import { type Statement, statementsIn } from '../sql-text.ts';

export const VERIFICATION_FILE = 'VERIFICATION.md';

export interface Cell {
  /** As a reader sees it. */
  text: string;
  source: string;
}

export interface Table {
  headers: string[];
  rows: Cell[][];
}

export interface Section {
  title: string;
  /** With the headings above it. */
  path: string[];
  /** In the order written. A string names a SQL file. */
  parts: (Table | Statement | string)[];
}

const parser = new MarkdownIt({ html: true }).disable('reference');
const SQL_LANGUAGE = /sql|postgres|maria/i;
/** Such a heading labels a part of its category, and does not begin another. */
const PART_HEADING = /^(the |verification |sql )?(sql|quer(y|ies)|expected( \w+)?|ground truth|tests?|checks?):?$/i;
const EXPECTED_LINE = /^\W*expect(?:ed|s)?(?: value| result)?\s*[:=]\s*(.*)$/gim;

export const sqlFilesIn = (text: string): string[] => [...new Set(text.match(/(?<![\w./-])[\w./-]+\.sql\b/gi))];

function cell(source: string): Cell {
  const tokens = parser.parseInline(source, {})[0]?.children ?? [];
  const shown = tokens.map(({ type, content }) =>
    type === 'softbreak' ? '\n' : type === 'html_inline' ? ' ' : content,
  );
  return { source, text: shown.join('').trim() };
}

const singleValue = (text: string): Table => ({ headers: ['Expected'], rows: [[cell(text)]] });

export function sectionsOf(markdown: string): Section[] {
  const sections: Section[] = [{ title: '', path: [], parts: [] }];
  const above: string[] = [];
  let table: Table | undefined;
  const tokens = parser.parse(markdown, {});
  for (const [at, { type, content, info }] of tokens.entries()) {
    const { parts } = sections.at(-1)!;
    const opener = tokens[at - 1];
    if (type === 'table_open') parts.push((table = { headers: [], rows: [] }));
    if (type === 'tr_open' && table!.headers.length > 0) table!.rows.push([]);
    if (
      (type === 'fence' || type === 'code_block') &&
      (SQL_LANGUAGE.test(info) || /^\s*(select|with|--)/i.test(content))
    )
      parts.push(...statementsIn(content));
    if (type !== 'inline') continue;
    const { text } = cell(content);
    if (opener!.type === 'th_open') table!.headers.push(text);
    else if (opener!.type === 'td_open') table!.rows.at(-1)!.push(cell(content));
    else if (opener!.type === 'heading_open' && !PART_HEADING.test(text)) {
      above.splice(Number(opener!.tag[1]) - 1, Infinity);
      above[Number(opener!.tag[1]) - 1] = text;
      sections.push({ title: text, path: above.filter(Boolean), parts: sqlFilesIn(content) });
    } else {
      const inline = [...content.matchAll(/`((?:select|with)\s[^`]+\sfrom\s[^`]+)`/gi)].flatMap(([, sql]) =>
        statementsIn(sql!),
      );
      const values = [...text.matchAll(EXPECTED_LINE)].filter(([, value]) => value || !precedesTable(tokens, at));
      parts.push(...sqlFilesIn(content), ...inline, ...values.map(([, value]) => singleValue(value!)));
    }
  }
  return sections.filter(({ parts }) => parts.length > 0);
}

/** Then a bare "Expected:" only introduces the table. */
const precedesTable = (tokens: { type: string }[], at: number): boolean => tokens[at + 2]?.type === 'table_open';
