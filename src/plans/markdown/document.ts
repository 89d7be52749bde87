import type { Heading as HeadingNode, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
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

export interface Document {
  lines: string[];
  /** Those outside every list and quotation. */
  headings: Heading[];
  prose: ProseLine[];
  /** Code and HTML blocks, whose text is never structure. */
  literals: { text: string; line: number }[];
}

const BOX = /^\[([ xX])\](?:\s+|$)/;

export function parseDocument(text: string): Document {
  const lines = text.split('\n');
  const source = hideNestedFences(lines).join('\n');
  const document: Document = { lines, headings: [], prose: [], literals: [] };

  const visit = (node: Nodes, depth: number, opensItem: boolean): void => {
    const { start, end } = node.position!;
    const written = (): string => source.slice(start.offset, end.offset);
    if (node.type === 'heading' && written().startsWith('#')) {
      if (depth === 0) document.headings.push(headingOf(node, false));
      document.prose.push({ text: plainText(node), line: start.line, depth, starts: 'heading' });
    } else if (node.type === 'heading' || node.type === 'paragraph') {
      const underlined = node.type === 'heading' && depth === 0 && end.line === start.line + 1;
      if (underlined) document.headings.push(headingOf(node, node.depth === 2));
      for (const [index, raw] of written().split('\n').entries()) {
        const starts = index > 0 ? undefined : opensItem ? 'item' : 'paragraph';
        const box = starts === 'item' ? BOX.exec(raw) : null;
        const ticked = box ? box[1] !== ' ' : undefined;
        const words = raw.slice(box?.[0].length).replace(/^[\s>]+/, '');
        document.prose.push({ text: words.trimEnd(), line: start.line + index, depth, starts, ticked });
      }
    } else if (node.type === 'code' || node.type === 'html') {
      if (!node.value.startsWith('<!--')) document.literals.push({ text: node.value, line: start.line });
    } else if (node.type === 'blockquote') {
      for (const child of node.children.filter(({ type }) => type !== 'heading')) visit(child, depth, false);
    } else if ('children' in node) {
      const isItem = node.type === 'listItem';
      node.children.forEach((child, index) => visit(child, depth + Number(isItem), isItem && index === 0));
    }
  };
  visit(fromMarkdown(source), 0, false);
  return document;
}

function headingOf(node: HeadingNode, dashed: boolean): Heading {
  return { depth: node.depth, text: plainText(node).trim(), line: node.position!.start.line, dashed };
}

function plainText(node: Nodes): string {
  if (node.type === 'html' && /^<\/?a\b/.test(node.value)) return '';
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(plainText).join('') : '';
}
