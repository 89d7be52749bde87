import { posix } from 'node:path';
import type { Concern, Evidence } from './concern.ts';

/** A suite that writes over code or tests has not tested the commit. Folders that it always wrote to are its own. */
export function rewrittenByTheSuite({ before, after }: Evidence): Concern[] {
  const usual = new Set(before?.rewritten?.map((path) => posix.dirname(path)));
  return (after?.rewritten ?? [])
    .filter((path) => !usual.has(posix.dirname(path)))
    .map((path) => ({
      files: [path],
      leave: 'declared',
      text: `The suite wrote to ${path} while it ran, so what it tested is not what would land.`,
    }));
}
