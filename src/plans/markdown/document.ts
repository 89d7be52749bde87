import { stripVTControlCharacters } from 'node:util';
import MarkdownIt from 'markdown-it';
import { hideNestedFences } from './nested-fences.ts';

export interface Heading {
  depth: number;
  text: string;
  line: number;
  /** Made by a line of dashes below it, which is as often meant as a rule between two tasks. */
  dashed: boolean;
}

/** A line of a paragraph or heading. It is left as written: inline Markdown would mangle `__init__.py` and `a\_b`. */
export interface ProseLine {
  text: string;
  line: number;
  /** How many lists hold it. */
  depth: number;
  /** What begins here. Absent on the later lines of a paragraph. */
  starts?: 'heading' | 'item' | 'paragraph';
  /** Present when the line starts with a box, which `text` leaves out. */
  ticked?: boolean;
}

export interface Item {
  first: ProseLine;
  /** Its first paragraph, on one line. */
  words: string;
  lastLine: number;
  parent?: Item;
  /** In a numbered list, as written. */
  number?: string;
  /** Its box is followed by Kiro's mark for an optional task. */
  starred: boolean;
}

export interface Document {
  lines: string[];
  /** Where each line starts in the text. */
  offsets: number[];
  /** Those outside every list and quotation. */
  headings: Heading[];
  prose: ProseLine[];
  /** Those outside every quotation. */
  items: Item[];
  /** Code and HTML blocks, whose text is never structure. */
  literals: { text: string; line: number; language?: string }[];
  /** The line on which the parser gave up, as lists or quotations were too deep or too many. */
  gaveUpAt?: number;
}

const MAX_NESTING = 64;
const MAX_TOKENS = 600_000;
/** Patterns look only at the start of a longer line, which bounds their time. A task's text keeps all of it. */
const LONGEST_LINE = 3000;
const BOX = /^\[([ xX✓✔~/?!>-]?)\](?![([])(\\?\*(?=\s))?\s*/;
export const FRONT_MATTER = /^\s{0,9}---[ \t]*\n([\w-]+:[^]*?)\n---[ \t]*(?=\n|$)/;

// Its time is linear in the text. Only headings are parsed inline.
const parser = new MarkdownIt('commonmark', { maxNesting: MAX_NESTING } as object).disable('reference');
parser.block.ruler.before('code', 'limit', (state, line, end) => {
  if (state.tokens.length < MAX_TOKENS) return false;
  state.env.gaveUpAt ??= line + 1;
  state.line = end;
  return true;
});
type Token = ReturnType<typeof parser.parse>[number];

export function parseDocument(text: string): Document {
  const lines = text.split('\n');
  let offset = 0;
  const offsets = lines.map((line) => (offset += line.length + 1) - line.length - 1);
  const document: Document = { lines, offsets, headings: [], prose: [], items: [], literals: [] };
  const meant = lines.map(asMeant).fill('', 0, FRONT_MATTER.exec(text)?.[0].split('\n').length ?? 0);
  const tokens: Token[] = [];
  parser.block.parse(hideNestedFences(meant).join('\n'), parser, document, tokens);
  if (document.gaveUpAt === undefined) collect(tokens, document);
  return document;
}

/** Pasted colours, a no-break space or a forgotten space would turn a heading into prose, and lose its task without a word. */
function asMeant(line: string): string {
  const start = line.length > LONGEST_LINE ? line.slice(0, LONGEST_LINE) + (line.includes('-->') ? '-->' : '') : line;
  return asTyped(start).replace(/^#{2,6}(?=\p{L})|^ *-(?=\[[ xX]\] )/u, '$& ');
}

/** Without the colours and no-break spaces that come with pasted text. */
export function asTyped(line: string): string {
  return stripVTControlCharacters(line).replaceAll('\u00A0', ' ');
}

function collect(tokens: Token[], document: Document): void {
  const open: (Item | undefined)[] = [];
  let quotes = 0;
  for (const [index, token] of tokens.entries()) {
    const line = (token.map?.[0] ?? 0) + 1;
    if (token.nesting === 1 && token.level >= MAX_NESTING - 1) document.gaveUpAt ??= line;
    if (token.type === 'list_item_open') open.push(open.at(-1));
    else if (token.type === 'list_item_close') open.pop();
    else if (token.tag === 'blockquote') quotes += token.nesting;
    else if (token.type === 'fence' || token.type === 'code_block' || token.type === 'html_block') {
      const language = token.type === 'html_block' ? undefined : token.info.trim();
      if (!/^\s*<!--/.test(token.content)) document.literals.push({ text: token.content, line, language });
    } else if (token.type === 'inline') {
      const { type, markup, tag } = tokens[index - 1]!;
      const isHeading = type === 'heading_open' && !token.content.includes('\n');
      const underlined = !markup.startsWith('#');
      if (isHeading && quotes > 0) continue;
      if (isHeading && open.length === 0) {
        document.headings.push({ depth: Number(tag[1]), text: plainText(token.content), line, dashed: markup === '-' });
      }
      if (isHeading && !underlined) {
        document.prose.push(withBox({ text: plainText(token.content), line, depth: open.length, starts: 'heading' }));
        continue;
      }
      const holder = tokens[index - 2];
      const opensItem = holder?.type === 'list_item_open';
      const lines = token.content.split('\n').map((text, at): ProseLine => {
        const starts = at > 0 ? undefined : opensItem ? 'item' : 'paragraph';
        const prose = { text: text.trim(), line: line + at, depth: open.length, starts } as const;
        return starts === 'item' ? withBox(prose) : prose;
      });
      for (const prose of lines) document.prose.push(prose);
      if (!opensItem || quotes > 0) continue;
      const words = lines
        .map(({ text }) => text)
        .join(' ')
        .slice(0, LONGEST_LINE);
      const starred = Boolean(BOX.exec(token.content)?.[2]);
      const number = holder.info || undefined;
      const item = { first: lines[0]!, words, lastLine: holder.map![1], parent: open.pop(), number, starred };
      open.push(item);
      document.items.push(item);
    }
  }
}

function withBox(prose: ProseLine): ProseLine {
  const box = BOX.exec(prose.text);
  return box ? { ...prose, text: prose.text.slice(box[0].length), ticked: /[x✓✔]/i.test(box[1]!) } : prose;
}

function plainText(markdown: string): string {
  if (!/[*_`[<\\&]/.test(markdown)) return markdown.trim();
  const tokens = parser.parseInline(markdown.slice(0, 500), {})[0]!.children!;
  const shown = tokens.filter(({ type, content }) => type !== 'html_inline' || !/^<\/?a\b/.test(content));
  return shown
    .map(({ content }) => content)
    .join('')
    .trim();
}
