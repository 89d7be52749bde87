import { join } from 'node:path';
import { assemble } from '../evidence/bundle.ts';
import type { Facts } from '../evidence/facts.ts';
import { type Files, sealOf, writeFolder } from '../evidence/files.ts';
import { judge } from '../evidence/judgement.ts';
import { gatherRuns } from '../evidence/raw.ts';
import { evidenceTrailer } from '../evidence/trailer.ts';
import { gatesOf } from '../model/describe-run.ts';
import { BUNDLES, inBundle, type KeptBundle } from '../model/evidence.ts';
import type { Unit } from '../model/plan.ts';
import { safeName } from '../model/paths.ts';
import type { Change, Work } from '../model/work.ts';
import { maskStrings } from '../secrets/mask.ts';
import type { StepContext } from './context.ts';

interface Occasion {
  id: string;
  unit: Unit;
  work: Work;
  change: Change;
  /** The bundle goes into the commit that lands. */
  committed?: true;
  failure?: string | undefined;
}

/** The bundle that this candidate adds to the branch. */
export const bundleIn = ({ ledger }: StepContext, { base, head }: Change): KeptBundle | undefined =>
  base === head ? undefined : ledger.recall(`bundle/${head}`);

/** Gives a task that has landed or failed its bundle. One that landed with a bundle in its commit has that one. */
export async function keepEvidence(context: StepContext, task: string, work: Work, failure?: string): Promise<void> {
  const { tasks, record, ledger } = context;
  const unit = tasks.get(task);
  const { settled, evidence } = record.unit(task)!;
  const change = failure === undefined ? settled?.state === 'landed' && settled.change : work.change;
  if (!unit || !change || evidence) return;
  const inCommit = failure === undefined && bundleIn(context, change);
  const bundle = inCommit || (await pack(context, { id: safeName(task), unit, work, change, failure })).bundle;
  ledger.note({ type: 'evidence', task, bundle });
}

/** A crash between a landing and its bundle, and then a new journal, would otherwise leave the task without one. */
export async function keepMissedEvidence(context: StepContext): Promise<void> {
  for (const { id, work } of context.record.tasks.values()) if (work) await keepEvidence(context, id, work);
}

/** Makes the commit that would land, with the task's bundle in it. `change.head` is the code. */
export async function commitWithEvidence(
  context: StepContext,
  unit: Unit,
  work: Work,
  change: Change,
  message: string,
): Promise<string> {
  const { store, ledger } = context;
  const id = await freeId(context, unit, change.head);
  const { files, bundle } = await pack(context, { id, unit, work, change, committed: true });
  const placed = new Map([...files].map(([path, content]) => [`${BUNDLES}/${id}/${path}`, content]));
  const commit = await store.commitAsUser({
    source: await store.withFiles(change.head, placed),
    parent: change.base,
    message: `${message}${evidenceTrailer(id, bundle.seal)}\n`,
  });
  ledger.remember(`bundle/${commit}`, bundle);
  return commit;
}

/** Most plans have a task 1, so a later one adds its run's name. */
async function freeId({ store, name }: StepContext, { id }: Unit, commit: string): Promise<string> {
  const { paths } = await store.files(commit);
  // Two names that differ only in case are one folder on macOS.
  const taken = new Set(
    paths.filter(inBundle).map((path) =>
      path
        .slice(BUNDLES.length + 1)
        .split('/')[0]!
        .toLowerCase(),
    ),
  );
  for (let number = 0; ; number++) {
    const wanted = safeName(number === 0 ? id : [name, id, ...(number > 1 ? [number] : [])].join('-'));
    if (!taken.has(wanted.toLowerCase())) return wanted;
  }
}

async function pack(context: StepContext, occasion: Occasion): Promise<{ files: Files; bundle: KeptBundle }> {
  const { store, record, config, folder, mask } = context;
  const { id, unit, work, change, committed, failure } = occasion;
  const history = record.unit(unit.id)!;
  const failed = failure !== undefined;
  const [tree, changed] = await Promise.all([store.treeOf(change.head), store.changedFiles(change)]);
  // A committed bundle is written before the merge queue's verdict, and lands only with it.
  const gates = gatesOf(history, true).filter(({ name }) => !(committed && name === 'merge'));
  const { runs, raw } = gatherRuns(folder, gates, work.red?.tests ?? []);
  const facts: Facts = {
    id,
    provenance: {
      format: 1,
      run: context.name,
      tasks: unit.members,
      outcome: failed ? 'failed' : 'landed',
      commit: committed ? null : change.head,
      tree,
      setup: config.setup && mask(config.setup),
      report: config.report,
      runs,
    },
    ...maskStrings(
      { judged: judge(unit, work, history.specReview, failed), builder: work.proof?.evidence, gates, failure },
      mask,
    ),
    changedFiles: changed.map(({ path }) => path),
  };
  const files = assemble(facts, raw);
  const seal = sealOf(files);
  // Named by content, so that neither a retry nor a renumbered plan writes over another task's bundle.
  const bundle = { folder: `evidence/${seal.slice(0, 12)}/${id}`, seal };
  writeFolder(join(folder, bundle.folder), files);
  return { files, bundle };
}
