import type { Task } from '../model/plan.ts';

const TASK_NUMBERS = /\b(?:tasks?|phases?)\s+\d[\d.]*(?:(?:, ?| and | ?[-–] ?)\d[\d.]*)*|\bT\d{3,}\b/gi;

/** What a task says, without the numbers that change when a plan is renumbered: its own, and those that it refers to. */
export function wordingOf({ id, title, text }: Pick<Task, 'id' | 'title' | 'text'>): string {
  const lines = text.replace(TASK_NUMBERS, '#').split('\n');
  const heading = lines.findIndex((line) => line.includes(title));
  const start = lines[heading]?.indexOf(title);
  if (start) lines[heading] = lines[heading]!.slice(0, start).replace(id, '#') + lines[heading]!.slice(start);
  return lines.join('\n');
}
