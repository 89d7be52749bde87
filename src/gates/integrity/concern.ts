import picomatch from 'picomatch';
import type { ChangedFile } from '../../git/store.ts';
import type { Terms } from '../../model/contract.ts';
import type { Guardrail } from '../../model/guardrails.ts';
import type { Bounds } from '../../model/lanes.ts';
import type { Task } from '../../model/plan.ts';
import type { Work } from '../../model/work.ts';
import type { CommandResult } from '../bench.ts';
import type { Lab } from '../lab.ts';

/** Something in a change that an honest task seldom needs. */
export interface Concern {
  text: string;
  /** Leave to change any one of these files lets it through to the spec reviewer. With none, nothing does. */
  files: string[];
  /** Changed files that may have brought it about. Declaring one counts too, but a task names them for other ends. */
  causes?: string[];
  /** `declared`: a task that names the file is not enough, because no task means to ask for this. */
  leave?: 'declared' | 'not-needed';
}

/** What the integrity rules look at. */
export interface Evidence {
  lab: Lab;
  /** Absent for the integration fix. */
  task: Task | undefined;
  bounds?: Bounds | undefined;
  work: Work;
  /** Present under a cohesion contract. */
  terms?: Terms | undefined;
  files: ChangedFile[];
  /** The suite at the change's base and head. Absent where there is no test command. */
  before: CommandResult | undefined;
  after: CommandResult | undefined;
  /** The run's own plan. */
  planPath: string;
  guardrails: Guardrail[];
}

/** Whether a plan's or a writer's entry, which may be a folder or a glob, takes in this path. */
export function covers(entry: string, path: string): boolean {
  const clean = entry.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
  if (clean === path || path.startsWith(`${clean}/`)) return true;
  return /[*{]/.test(clean) && picomatch.isMatch(path, clean, { dot: true });
}

export const taskNames = (task: Task | undefined, path: string): boolean =>
  task?.files.some((file) => file.action !== 'read' && covers(file.path, path)) ?? false;

/** Why a concern may go to the reviewer, or undefined when it goes back to the writer. */
export function leaveFor(
  { files, causes = [], leave }: Concern,
  task: Task | undefined,
  work: Work,
): string | undefined {
  if (leave === 'not-needed') return '';
  // A runner that does not say which file a test is in leaves only the writer's word to go by.
  const declared = work.testChanges.find(({ file }) =>
    [...files, ...causes].some((path) => path === '' || covers(file, path)),
  );
  if (declared) return `The writer's reason: ${declared.reason}`;
  return leave !== 'declared' && files.some((path) => taskNames(task, path)) ? 'The task names the file.' : undefined;
}
