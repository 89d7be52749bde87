import { randomBytes } from 'node:crypto';
import type { Execution } from '../drivers/embedded/execution.ts';
import { replay } from '../drivers/embedded/replay.ts';
import { GreenlitError } from '../model/errors.ts';
import { workRef } from '../model/paths.ts';
import { answerChannel } from '../model/steps.ts';
import { runPlan } from '../workflow/run.ts';
import { carryOver, type Course } from './carry-over.ts';
import { commandsAt } from './check.ts';
import { type Pin, same, sameConfig } from './pin.ts';
import type { Session } from './session.ts';

export interface Resumed {
  pin: Pin;
  execution: Execution<'passed' | 'failed'>;
}

/** Replays the run's journal, or starts a new one where the old one cannot go on. */
export async function resume(session: Session, course: Course, head: string): Promise<Resumed> {
  const { journal, record } = session;
  const pinned = journal.pinned<Pin>();
  // Until an agent has worked, nothing ties the run to its first commit: the user may have just mended a red baseline.
  const begun = record.commits > 0 || [...record.tasks.values()].some(({ work }) => work) || record.spend.turns > 0;
  const base = begun ? record.heading.base : head;
  if (pinned?.input.base === base && course.retry.length === 0 && stillHolds(pinned, course)) {
    const execution = await replay((steps) => runPlan(steps, pinned.input), journal);
    if (execution && writersAtWork(execution) <= course.config.jobs) return { pin: pinned, execution };
  }

  const pin = await beginJournal(session, course, base, pinned);
  const execution = await replay((steps) => runPlan(steps, pin.input), journal);
  if (!execution)
    throw new GreenlitError('internal', 'A new journal could not start.', { hint: 'Please report this.' });
  return { pin, execution };
}

/** Replay would set all of these going again, even after `jobs` is lowered. A RED check holds its writer's slot. */
const writersAtWork = ({ requests }: Resumed['execution']): number =>
  [...requests.values()].filter(({ step }) => step?.name === 'write' || step?.name === 'checkRed').length;

const stillHolds = (pin: Pin, { plan, config, selection }: Course): boolean =>
  same(pin.plan, plan) && sameConfig(pin.config, config) && same(pin.selection, selection);

async function beginJournal(session: Session, course: Course, base: string, before: Pin | undefined): Promise<Pin> {
  const { journal, record, repository, store, folder } = session;
  const { plan, config, selection } = course;
  const { tasks, dropped, findings, integration } = carryOver(course, record, before);
  const notices: string[] = [];
  for (const { id, work } of dropped) {
    if (work.change.head === work.change.base) continue;
    const ref = `${workRef(folder.name, id)}-${work.attempt}`;
    await store.publish(ref, work.change.head);
    notices.push(`Task ${id} has changed in the plan. The work on its old text is kept at ${ref}.`);
  }

  const tip = (await repository.tip(`refs/heads/${folder.branch}`)) ?? record.tip ?? base;
  const input = {
    nonce: randomBytes(4).toString('hex'),
    base,
    tip,
    findings,
    integration,
    profile: config.profile,
    jobs: config.jobs,
    rounds: config.limits.rounds,
    tasks: tasks.map(({ id, needs, settled, work }) => ({ id, needs: needs.map((need) => need.id), settled, work })),
  };
  const pin = { plan, config, selection, input, commands: await commandsAt(repository, base, config) };
  // An answer belongs to the question that it was given for, whatever number that task has now.
  const unread = new Map(journal.inbox().map(({ channel, body }) => [channel, body]));
  const answers = [...tasks, { id: record.integration.id, was: record.integration.id }].flatMap(({ id, was }) => {
    const body = unread.get(answerChannel(was ?? ''));
    return body === undefined ? [] : [{ channel: answerChannel(id), body }];
  });
  const heading = { name: folder.name, plan: session.planPath, title: plan.title, branch: folder.branch, base };
  journal.beginEpoch(pin, { type: 'planned', ...heading, tasks }, answers);
  for (const message of notices) journal.note({ type: 'notice', message });
  return pin;
}
