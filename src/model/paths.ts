import { INTEGRATION, PLANNER } from './plan.ts';

/** A task's id as one part of a path or a ref. Different ids give different names. */
export const safeName = (id: string): string =>
  id === INTEGRATION || id === PLANNER
    ? `_${id.slice(1)}`
    : id.replace(/[^A-Za-z0-9.-]|^\.|\.(?=\.|$|lock$)/gu, (character) => `_${character.codePointAt(0)!.toString(16)}`);

/** Relative to the run's folder. */
export const taskFolder = (id: string): string => `tasks/${safeName(id)}`;

export const workRef = (run: string, id: string): string => `refs/greenlit/${run}/${safeName(id)}`;
