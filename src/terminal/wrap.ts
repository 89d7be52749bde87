import { plain } from './screen.ts';

/** Characters that take two columns, and after which a line may end. */
const WIDE = String.raw`\p{Script=Han}\u3000-\u30ff\uac00-\ud7af\uff01-\uff60\p{Emoji_Presentation}`;
const PIECE = new RegExp(`\\s*(?:[${WIDE}]|[^\\s${WIDE}]+)`, 'gu');

const EACH_WIDE = new RegExp(`[${WIDE}]`, 'gu');

export const columnsOf = (text: string): number => text.replace(EACH_WIDE, '  ').length;

/** Breaks between words, and in a path that is longer than a line, after a slash. `hang` starts each line but the first. */
export function wrap(text: string, width: number, hang = ''): string[] {
  const lines = [''];
  const words = plain(text).replace(/\s+/g, ' ').match(PIECE) ?? [];
  for (const piece of words.flatMap((word) => (columnsOf(hang + word) > width ? word.split(/(?<=\/)/) : word))) {
    const line = lines.pop()!;
    if (line === '' || columnsOf(line + piece) <= width) lines.push(line + piece);
    else lines.push(line, hang + piece.trimStart());
  }
  return lines;
}
