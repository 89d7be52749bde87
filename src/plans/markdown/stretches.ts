import type { RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

/** A stretch of a document. The positions in its blocks count from its own start. */
export interface Stretch {
  source: string;
  linesBefore: number;
  blocks: RootContent[];
}

const STRETCH_LINES = 200;

/**
 * The parser's time grows with the square of the number of lists, so a long document is parsed in stretches. Each ends
 * at a line that the parser itself reads as a heading, where no block is open, so the blocks are those of one parse.
 */
export function* parseStretches(lines: string[]): Generator<Stretch> {
  let start = 0;
  let length = STRETCH_LINES;
  while (start < lines.length) {
    let end = start + length;
    while (end < lines.length && !/^#{1,6} /.test(lines[end]!)) end += 1;
    const source = lines.slice(start, end + 1).join('\n');
    const blocks = fromMarkdown(source).children;
    if (end < lines.length && blocks.pop()?.type !== 'heading') {
      length = 2 * (end - start);
      continue;
    }
    yield { source, linesBefore: start, blocks };
    start = end;
    length = STRETCH_LINES;
  }
}
