import type { Tick } from '../draft.ts';
import { isManualStep } from '../fields/manual.ts';
import type { Document, ProseLine } from './document.ts';

const FIRST_BOX = /\[.?\]/;

/** Every box is ticked, but for those that are left to the user. */
export function allTicked(prose: ProseLine[]): boolean {
  return (
    prose.some(({ ticked }) => ticked) && prose.every(({ ticked, text }) => ticked !== false || isManualStep(text))
  );
}

/** Ticks the open boxes among these lines, once `tasks` are done. A parent's box also stands for the steps that it `covers`. */
export function boxTicks(document: Document, prose: ProseLine[], tasks: string[], covers: string[] = []): Tick[] {
  return prose.flatMap(({ ticked, line, text }) => {
    const box = ticked === false && FIRST_BOX.exec(document.lines[line - 1]!);
    if (!box) return [];
    const start = document.offsets[line - 1]! + box.index;
    return { start, end: start + box[0].length, text: '[x]', tasks, steps: [text, ...covers] };
  });
}

/** The lines with these boxes open. A parent's text is part of its children's, which its tick must not change. */
export function withOpenBoxes(lines: string[], prose: ProseLine[]): string[] {
  const result = [...lines];
  for (const { ticked, line } of prose) {
    if (ticked !== undefined) result[line - 1] = lines[line - 1]!.replace(FIRST_BOX, '[ ]');
  }
  return result;
}
