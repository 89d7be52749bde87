import type { Nodes } from 'mdast';
import { hideNestedFences } from './nested-fences.ts';
import { parseStretches, type Stretch } from './stretches.ts';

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

export interface Document {
  lines: string[];
  /** Those outside every list and quotation. */
  headings: Heading[];
  prose: ProseLine[];
  /** Code and HTML blocks, whose text is never structure. */
  literals: { text: string; line: number }[];
}

const BOX = /^\[([ xX~/?!-])\](?:\s+|$)/;

export function parseDocument(text: string): Document {
  const lines = text.split('\n');
  const document: Document = { lines, headings: [], prose: [], literals: [] };
  for (const stretch of parseStretches(hideNestedFences(lines.map(asMeant)))) collect(stretch, document);
  return document;
}

/** A pasted no-break space or a forgotten space would turn a heading into prose, and lose its task without a word. */
function asMeant(line: string): string {
  return line.replaceAll('\u00A0', ' ').replace(/^#{2,6}(?=\p{L})/u, '$& ');
}

function collect({ source, linesBefore, blocks }: Stretch, document: Document): void {
  const visit = (node: Nodes, depth: number, opensItem: boolean): void => {
    const { start, end } = node.position!;
    const line = linesBefore + start.line;
    if (node.type === 'heading' && depth === 0 && end.line <= start.line + 1) {
      const dashed = node.depth === 2 && end.line > start.line;
      document.headings.push({ depth: node.depth, text: plainText(node).trim(), line, dashed });
    }
    if (node.type === 'heading' && end.line === start.line) {
      document.prose.push({ text: plainText(node).trim(), line, depth, starts: 'heading' });
    } else if (node.type === 'heading' || node.type === 'paragraph') {
      const written = source.slice(start.offset, end.offset).split('\n');
      if (node.type === 'heading') written.pop();
      for (const [index, raw] of written.entries()) {
        const starts = index > 0 ? undefined : opensItem ? 'item' : 'paragraph';
        const box = starts === 'item' ? BOX.exec(raw) : null;
        const words = raw.slice(box?.[0].length).replace(/^[\s>]+/, '');
        const ticked = box ? /x/i.test(box[1]!) : undefined;
        document.prose.push({ text: words.trimEnd(), line: line + index, depth, starts, ticked });
      }
    } else if (node.type === 'code' || node.type === 'html') {
      if (!node.value.startsWith('<!--')) document.literals.push({ text: node.value, line });
    } else if (node.type === 'blockquote') {
      for (const child of node.children.filter(({ type }) => type !== 'heading')) visit(child, depth, false);
    } else if ('children' in node) {
      const isItem = node.type === 'listItem';
      node.children.forEach((child, index) => visit(child, depth + Number(isItem), isItem && index === 0));
    }
  };
  for (const block of blocks) visit(block, 0, false);
}

function plainText(node: Nodes): string {
  if (node.type === 'html' && /^<\/?a\b/.test(node.value)) return '';
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(plainText).join('') : '';
}
