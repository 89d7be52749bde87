import type { StepCall, StepImplementations } from '../model/steps.ts';
import type { WorkspacePool } from '../workspaces/pool.ts';
import { WorkspaceLost } from '../workspaces/workspace.ts';

const MAX_TRIES = 3;
const REPORTS_ON_FILES = ['review', 'freezeSpec', 'packEvidence', 'verify'];

/** A step that broke because the cache was deleted under it runs again in a new workspace. */
export function outlastingTheCache(pool: WorkspacePool, steps: StepImplementations): StepImplementations {
  const entries = Object.entries(steps).map(([name, step]) => [
    name,
    async (input: never, { key, signal }: StepCall): Promise<unknown> => {
      for (let tries = 1; ; tries++) {
        const cache = pool.cacheId();
        try {
          // A reviewer's turns are remembered by key, and those taken without its files must not come back.
          return await step(input, {
            key: REPORTS_ON_FILES.includes(name) && tries > 1 ? `${key}~${tries}` : key,
            signal,
          });
        } catch (error) {
          const lost = error instanceof WorkspaceLost || pool.cacheId() !== cache;
          if (!lost || signal.aborted || tries === MAX_TRIES) throw error;
        }
      }
    },
  ]);
  return Object.fromEntries(entries) as StepImplementations;
}
