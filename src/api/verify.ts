import { mkdirSync, mkdtempSync, readdirSync, existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { loadConfig } from '../config/index.ts';
import { surveySandbox } from '../containment/sandbox.ts';
import { audit, findVouching, placeOf, type Subject } from '../evidence/audit.ts';
import { readCommitted, readFolder } from '../evidence/files.ts';
import { readProvenance } from '../evidence/provenance.ts';
import { rerun } from '../evidence/rerun.ts';
import { Repository } from '../git/repository.ts';
import { Store } from '../git/store.ts';
import { GreenlitError } from '../model/errors.ts';
import { BUNDLES, type Verification } from '../model/evidence.ts';
import { safeName } from '../model/paths.ts';
import { remove } from '../workspaces/remove.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';
import { openWorkshop } from './workshop.ts';

export interface VerifyOptions extends RunSelector {
  /** A task's id, or the name of its bundle's folder. */
  task: string;
  /** A folder that `export` wrote to. */
  from?: string;
  cacheFolder?: string;
  signal?: AbortSignal;
  onNotice?(message: string): void;
}

/** Says whether a task's proof still holds. It needs no agent, and no run state where the bundle is committed or exported. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  const { task, cacheFolder, signal = new AbortController().signal } = options;
  const repository = await Repository.open(options.cwd ?? process.cwd());
  const subject = await locate(repository, options);
  mkdirSync(join(repository.gitDir, 'greenlit'), { recursive: true });
  const folder = mkdtempSync(join(repository.gitDir, 'greenlit', 'verify-'));
  try {
    const store = await Store.open(repository, join(folder, 'store'));
    const { seal, commit, provenance, problems } = await audit(repository, store, subject);
    const found = { bundle: placeOf(subject), seal, commit };
    if (problems.length > 0) return { task, holds: false, ...found, commands: [], tests: [], problems };

    // What may be read and written is for this machine's owner to say, never for a bundle.
    const config = { ...(await loadConfig(repository.root)), setup: provenance!.setup, report: provenance!.report };
    const survey = await surveySandbox(config.sandbox, { writers: [], readers: [] });
    const notify = (message: string): void => options.onNotice?.(message);
    for (const notice of survey.notices) notify(notice);
    const run = basename(folder);
    const { bench } = await openWorkshop({ repository, store, config, survey, run, folder, cacheFolder, notify });
    const outcome = await rerun(bench, commit!, provenance!.runs, signal);
    return { task, holds: outcome.problems.length === 0, ...found, ...outcome };
  } finally {
    await remove(folder);
  }
}

async function locate(repository: Repository, options: VerifyOptions): Promise<Subject> {
  const { task, run, from, cwd = process.cwd() } = options;
  const subject =
    from === undefined
      ? (keptByRun(repository, options) ??
        (await committed(repository, options)) ??
        exported(repository, repository.root, task))
      : exported(repository, resolve(cwd, from), task);
  if (subject) return subject;
  const place = from ?? (run === undefined ? 'this repository' : `the run "${run}"`);
  throw new GreenlitError('unknown-task', `There is no evidence for task "${task}" in ${place}.`, {
    hint: 'A task has evidence once it has landed or failed. From another machine, fetch its branch, or name an export with --from.',
  });
}

/** The latest run that has the task. */
function keptByRun(repository: Repository, { task, run }: VerifyOptions): Subject | undefined {
  for (const folder of RunFolder.all(repository).filter(({ name }) => run === undefined || name === run)) {
    const unit = folder.read().unit(task);
    if (unit?.evidence) return { folder: join(folder.path, unit.evidence.folder), seal: unit.evidence.seal };
    // Another plan's task of that number is no answer for one that has not ended.
    if (unit && unit.settled?.state !== 'done') {
      throw new GreenlitError(
        'unknown-task',
        `Task ${task} of the run "${folder.name}" has neither landed nor failed, so it has no evidence.`,
        {
          hint: 'See where it stands with `greenlit status`, or name another run with --run.',
        },
      );
    }
  }
  return undefined;
}

function committed(repository: Repository, { task, run }: VerifyOptions): Promise<Subject | undefined> {
  return findVouching(repository, async ({ commit, id, tasks }) => {
    if (!tasks.includes(task) && id !== task) return false;
    return (
      run === undefined || readProvenance(await readCommitted(repository.git, commit, `${BUNDLES}/${id}`))?.run === run
    );
  });
}

/** Where this machine made the bundle, the run still knows its seal. */
function exported(repository: Repository, root: string, task: string): Subject | undefined {
  const folders = bundlesIn(root).map((folder) => ({ folder, provenance: readProvenance(readFolder(folder)) }));
  const found =
    folders.find(({ provenance }) => provenance?.tasks.includes(task)) ??
    folders.find(({ folder }) => basename(folder) === safeName(task));
  if (!found) return undefined;
  const { folder, provenance } = found;
  const made = RunFolder.all(repository)
    .flatMap((run) => [...run.read().tasks.values()])
    .filter(({ settled }) => settled?.state === 'landed' && settled.change.head === provenance?.commit)
    .find(({ evidence }) => evidence && basename(evidence.folder) === basename(folder));
  return { folder, seal: made?.evidence?.seal };
}

function bundlesIn(root: string): string[] {
  const folder = join(root, BUNDLES);
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}
