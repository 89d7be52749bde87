import type { DraftTask } from '../draft.ts';
import type { Document } from '../markdown/document.ts';
import { readOutline } from './outline.ts';
import type { Reading } from './reading.ts';

const TRACE = /^[_*]+(?:Requirements?|Boundary|Depends|需求|要件)\s*[:：]/i;
const TOP_LEVEL = /^\d+\\?\. /;

/** `- [ ] 2.1 Add the model`, under `- [ ] 2. Models`, with `_Requirements: 1.2_` below it. */
export function readKiro(document: Document, name: string): Reading | undefined {
  const isKiro =
    /(?:^|[\\/])\.kiro[\\/]/.test(name) ||
    document.items.some(({ first, starred }) => starred || TRACE.test(first.text)) ||
    (/^Implementation Plan\b/.test(document.headings[0]?.text ?? '') &&
      document.items.some(({ first }) => first.ticked !== undefined && TOP_LEVEL.test(first.text)));
  const reading = isKiro ? readOutline('kiro', document, name) : undefined;
  if (!reading) return undefined;
  for (const task of reading.tasks.filter(({ declared }) => declared?.length)) {
    // `_Depends:_` names only what the order of the list does not already imply.
    task.stated = [...task.declared!, ...task.stated!];
    task.declared = undefined;
  }
  addWaves(document, reading.tasks);
  return reading;
}

/** Kiro's "Task Dependency Graph" lists waves of tasks, each of which waits for the wave before it. */
function addWaves({ literals }: Document, tasks: DraftTask[]): void {
  const graph = literals.find(({ text }) => /^\s*\{\s*"waves"/.test(text));
  if (!graph) return;
  const unplaced = new Map(tasks.map((task) => [task.id, task]));
  let before: DraftTask[] = [];
  for (const [, list] of graph.text.matchAll(/"tasks"\s*:\s*\[([^[\]]*)\]/g)) {
    const wave = [...new Set(list!.match(/[\w.]+/g))].flatMap((id) => unplaced.get(id) ?? []);
    const needs = before.map(({ id }) => ({ id, line: graph.line }));
    for (const task of wave) {
      task.declared = needs;
      unplaced.delete(task.id);
    }
    if (wave.length > 0) before = wave;
  }
}
