import { randomBytes } from 'node:crypto';
import { hasCrossReviewer } from '../agents/assign.ts';
import { databaseTags } from '../data/tags.ts';
import type { Execution } from '../drivers/embedded/execution.ts';
import { replay } from '../drivers/embedded/replay.ts';
import { RunRefs } from '../git/run-refs.ts';
import { GreenlitError } from '../model/errors.ts';
import { type Config, hasAgent } from '../model/config.ts';
import { namesDatabase } from '../model/database.ts';
import type { ManualStep, PlannedTask } from '../model/events.ts';
import type { Plan } from '../model/plan.ts';
import { answerChannel } from '../model/steps.ts';
import { authorOf } from '../model/work.ts';
import { runPlan } from '../workflow/run.ts';
import { carryOver, type Course } from './carry-over.ts';
import { commandsAt } from './project-commands.ts';
import { deliveriesOf } from './deliveries.ts';
import { findFooting, type Footing } from './footing.ts';
import { findStrays } from './landings.ts';
import { type Pin, same, sameConfig } from './pin.ts';
import type { Session } from './session.ts';
import { recordLanding } from './unrecorded-landing.ts';

export interface Resumed {
  pin: Pin;
  execution: Execution<'passed' | 'failed'>;
  notices: string[];
}

/** Replays the run's journal, or starts a new one where the old one cannot go on. */
export async function resume(session: Session, course: Course, head: string): Promise<Resumed> {
  const { journal, record, repository, folder } = session;
  const pinned = journal.pinned<Pin>();
  const replayed = pinned && (await replay((steps) => runPlan(steps, pinned.input), journal));
  if (replayed) await recordLanding(session, replayed);
  // Until a writer has worked, nothing ties the run to its first commit: the user may have just mended a red baseline,
  // or what pre-flight listed.
  const written = [...record.tasks.values()].some(({ work }) => work && work.stage !== 'pre-flight');
  const begun = record.commits > 0 || written || Boolean(record.byRole.implementer?.turns);
  const base = begun ? record.heading.base : head;
  const branch = await repository.tip(`refs/heads/${folder.branch}`);
  const unchanged =
    pinned?.input.base === base && record.heading.plan === session.planPath && stillHolds(pinned, course);
  const replayable =
    unchanged && replayed && course.retry.length === 0 && writersAtWork(replayed) <= course.config.jobs;
  if (replayable && (await branchAgrees(session, replayed, { branch, head })))
    return { pin: pinned, execution: replayed, notices: [] };

  const wanted = carryOver(course, record, pinned).tasks.some(({ settled }) => settled?.state === 'landed');
  const footing = begun
    ? await findFooting(session, { base, head, branch, wanted })
    : { base, tip: branch ?? base, notices: [] };
  const { pin, notices } = await beginJournal(session, course, footing, pinned);
  const execution = await replay((steps) => runPlan(steps, pin.input), journal);
  if (!execution)
    throw new GreenlitError('internal', 'A new journal could not start.', { hint: 'Please report this.' });
  return { pin, execution, notices };
}

/** Whether the branch is where the journal has it, or no longer matters. */
async function branchAgrees(
  session: Session,
  { outcome }: Resumed['execution'],
  { branch, head }: { branch: string | undefined; head: string },
): Promise<boolean> {
  const { tip, heading } = session.record;
  if ((branch ?? heading.base) === (tip ?? heading.base)) return true;
  // A run that has ended needs no branch once the user has merged it.
  if (branch !== undefined || outcome === undefined) return false;
  return [...(await findStrays(session, [head])).values()].every(Boolean);
}

/** Replay would set all of these going again, even after `jobs` is lowered. A RED check holds its writer's slot. */
const writersAtWork = ({ requests }: Resumed['execution']): number =>
  [...requests.values()].filter(({ step }) => ['write', 'checkRed', 'packEvidence'].includes(step?.name ?? '')).length;

const stillHolds = (pin: Pin, { plan, config, rootFiles, selection }: Course): boolean =>
  same(pin.rootFiles, rootFiles) &&
  same(pin.plan, plan) &&
  sameConfig(pin.config, config) &&
  same(pin.selection, selection);

async function beginJournal(
  session: Session,
  course: Course,
  footing: Footing,
  before: Pin | undefined,
): Promise<Omit<Resumed, 'execution'>> {
  const { journal, record, repository, store, folder } = session;
  const { plan, config, rootFiles, selection } = course;
  const { base, tip } = footing;
  const { tasks, units, dropped, findings, integration, ...carried } = carryOver(course, record, before);
  const notices = [...footing.notices, ...carried.notices];
  const refs = new RunRefs(repository, folder.name);
  for (const commit of new Set([base, tip])) await refs.buildOn(commit);
  for (const { id, work } of dropped) {
    const ref = await refs.shelve(store, journal, id, work);
    if (ref) notices.push(`Task ${id} was reworded, ticked or removed. The work on its old text is kept at ${ref}.`);
  }
  for (const { id, work, settled } of tasks) {
    if (work && settled?.state === 'skipped') settled.ref = await refs.shelve(store, journal, id, work);
  }

  const deliveries = await deliveriesOf(session, plan);
  const tags = databaseTags(plan.tasks, config.database);
  const input = {
    nonce: randomBytes(4).toString('hex'),
    base,
    tip,
    findings,
    // A look from another base is of another diff.
    integration: base === record.heading.base ? integration : { ...integration, look: undefined },
    profile: config.profile,
    strictness: config.strictness,
    addedReviewers: Object.keys(config.reviewers),
    smoke: rootFiles.smoke !== undefined,
    preFlightAgent: hasAgent(config, 'pre-flight'),
    crossReviewer: hasCrossReviewer(config),
    judgeOnly: plan.judgeOnly,
    database: namesDatabase(config.database),
    databaseTasks: units.filter(({ members }) => members.some((id) => Object.hasOwn(tags, id))).map(({ id }) => id),
    jobs: config.jobs,
    rounds: config.limits.rounds,
    planner: needsPlanner(plan, config, tasks) ? { answer: record.planAnswer } : undefined,
    tasks: tasks
      .filter(({ partOf }) => !partOf)
      .map(({ id, needs, settled, work, was }) => ({
        id,
        needs: needs.map((need) => need.id),
        settled,
        work,
        delivery: deliveries.get(id),
        author: authorOf(record.tasks.get(was ?? '')?.work),
      })),
  };
  const pin = {
    plan,
    units,
    config,
    rootFiles,
    selection,
    input,
    commands: await commandsAt(repository, base, config, plan),
  };
  // An answer belongs to the question that it was given for, whatever number that task has now.
  const unread = new Map(journal.inbox().map(({ channel, body }) => [channel, body]));
  const answers = [...tasks, { id: record.integration.id, was: record.integration.id }].flatMap(({ id, was }) => {
    const body = unread.get(answerChannel(was ?? ''));
    return body === undefined ? [] : [{ channel: answerChannel(id), body }];
  });
  const heading = {
    name: folder.name,
    plan: session.planPath,
    invocation: plan.invocation,
    title: plan.title,
    branch: folder.branch,
    base,
  };
  journal.beginEpoch(pin, { type: 'planned', ...heading, tip, tasks, manualSteps: manualSteps(plan) }, answers);
  return { pin, notices };
}

function needsPlanner(plan: Plan, config: Config, tasks: PlannedTask[]): boolean {
  const open = tasks.filter(({ settled, partOf }) => !settled && !partOf);
  return !plan.declaresOrder && open.length > 1 && hasAgent(config, 'planner');
}

const manualSteps = (plan: Plan): ManualStep[] => [
  ...plan.tasks
    .filter(({ done }) => !done)
    .flatMap(({ id, title, manual, manualSteps: steps }) =>
      (manual ? [title] : steps).map((text) => ({ task: id, text })),
    ),
  ...plan.manualSteps.map((text) => ({ text })),
];
