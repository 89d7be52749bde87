import { isAbsolute } from 'node:path';
import { withTrailers } from '../git/trailers.ts';
import type { Plan, Unit } from '../model/plan.ts';
import { type Profile, PROFILES } from '../model/profiles.ts';
import type { StepInput, StepResult } from '../model/steps.ts';
import { requireIntact } from '../roles/frozen-spec.ts';
import type { StepContext } from './context.ts';
import { commitWithEvidence } from './evidence.ts';

export async function propose(
  context: StepContext,
  { task, work, onto }: StepInput<'propose'>,
): Promise<StepResult<'propose'>> {
  const { store, plan } = context;
  if (work.proof) requireIntact(work.proof.spec);
  const unit = context.tasks.get(task);
  const { commit: merged, conflicts } = await store.apply(work.change, onto);
  if (conflicts.length > 0) return { commit: merged, merged, conflicts };
  const source = unit ? await tick(context, unit, merged) : merged;
  const planned = unit ? plannedTasks(plan, unit).map(({ id }) => id) : [];
  const claim = planned.length > 0 ? { tasks: planned, plan: plan.source } : { tasks: [unit?.id ?? 'integration'] };
  const message = withTrailers(withPrefix(plainText(work.message ?? ''), plan.lane?.prefix), claim);
  const profile: Profile = PROFILES[context.config.profile];
  if (unit && profile.commitsEvidence) {
    return {
      commit: await commitWithEvidence(context, unit, work, { base: onto, head: source }, message),
      merged,
      conflicts,
    };
  }
  if ((await store.treeOf(source)) === (await store.treeOf(onto))) return { commit: onto, merged, conflicts };
  return { commit: await store.commitAsUser({ source, parent: onto, message }), merged, conflicts };
}

/** The tick is part of the candidate, so that the tree which is tested is the tree that lands. */
export async function tick(
  { store, plan, planPath, ticker }: StepContext,
  unit: Unit,
  commit: string,
): Promise<string> {
  const text = isAbsolute(planPath) ? undefined : await store.read(commit, planPath);
  // Bytes that are not UTF-8 would not survive being written back.
  if (text === undefined || text.includes('\uFFFD')) return commit;
  const ticked = ticker.tick(text, plannedTasks(plan, unit));
  return ticked === text ? commit : store.withFiles(commit, new Map([[planPath, ticked]]));
}

/** A commit message is printed by other tools, which would obey control codes in it. */
const plainText = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '').trim();

const plannedTasks = (plan: Plan, unit: Unit): { id: string; title: string }[] =>
  unit.inHand?.tasks ?? plan.tasks.filter(({ id }) => unit.members.includes(id));

const withPrefix = (message: string, prefix: string | undefined): string =>
  prefix === undefined || message.startsWith(prefix) ? message : `${prefix} ${message}`;
