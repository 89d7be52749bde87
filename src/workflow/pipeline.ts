import { passed } from '../model/gates.ts';
import type { TestChange, WriterReport } from '../model/reports.ts';
import type { WritingPhase } from '../model/roles.ts';
import type { Stage, Work } from '../model/work.ts';
import { startAgainAfter } from './base.ts';
import { ontoLandedWork } from './judges/judge.ts';
import { conflicted } from './merge-queue.ts';
import { preFlight } from './pre-flight.ts';
import { freezeSpec, packEvidence, stageAfterCheck } from './proof-loop.ts';
import { review } from './review.ts';
import { handBack, trespass } from './team/hand-back.ts';
import { withTouchpoints } from './team/touchpoints.ts';
import type { Ending, Unit } from './unit.ts';

type Step = (unit: Unit) => Promise<Ending | undefined>;

const STAGES: Record<Stage, Step> = {
  'pre-flight': preFlight,
  spec: freezeSpec,
  red: (unit) => write(unit, 'red'),
  'red-check': checkRed,
  green: (unit) => write(unit, 'green'),
  check,
  evidence: packEvidence,
  review,
  fix: (unit) => write(unit, 'fix'),
  merge: (unit) => withTouchpoints(unit, merge),
};

/** Takes a unit from whatever stage it is in to its end. Every way back to a writer goes through a bounded counter. */
export async function carryOut(unit: Unit): Promise<Ending> {
  for (;;) {
    if (unit.work.wants) await startAgainAfter(unit, unit.work.wants);
    const { question, answers } = unit.work;
    if (question !== undefined) {
      const answer = await unit.ask(question);
      unit.save({ question: undefined, answers: [...answers, { question, answer }] });
    }
    await unit.takeTurnAlone();
    const ending = await STAGES[unit.work.stage](unit);
    if (ending) return ending;
  }
}

async function write(unit: Unit, phase: WritingPhase): Promise<Ending | undefined> {
  if (phase === 'green') await unit.run.team?.allRed(unit);
  const handed = await handBack(unit);
  await unit.takeWriterSlot();
  const { work } = unit;
  const needs = unit.run.board.changesOfNeeds(unit.id);
  // Nothing waits for this: it only moves work from after the turn to during it.
  if (phase === 'green') void unit.steps.start('lookAhead', unit.key('look-ahead'), { commit: work.change.base });
  const result = await unit.steps.start('write', unit.key(phase), {
    task: unit.id,
    phase,
    work,
    needs,
    ...handed?.turn,
  });
  // The slot is kept from RED into GREEN, so that `jobs` also bounds the tasks that are half written.
  if (phase !== 'red') unit.releaseWriterSlot();

  const written = { change: { base: work.change.base, head: result.head }, turns: work.turns + 1 };
  if ('failed' in result) {
    unit.save(written);
    return { state: 'failed', reason: result.failed };
  }
  const undone = handed && (await trespass(unit, handed, result.head));
  if (undone) {
    const problems = work.problems.filter(({ text }) => text !== undone.text);
    return unit.sendBack('fix', [...problems, undone], undefined, { turns: written.turns });
  }
  // Every task has ended by the time that a coder is called back, so it has none to wait for.
  const report = handed ? { ...result.report, needs: undefined } : result.report;
  const testChanges = withTestChanges(work.testChanges, report.testChanges ?? []);
  const next = afterReport(report, phase, { ...work, ...written });
  const others = next.stage && handed?.rest.length ? { stage: 'fix' as const, problems: handed.rest } : {};
  unit.save({ ...written, testChanges, ...next, ...others, lastMended: handed?.file });
  return undefined;
}

function afterReport(report: WriterReport, phase: WritingPhase, work: Work): Partial<Work> {
  if (report.needs?.length) return { wants: report.needs };
  if (report.status === 'question') return { question: report.question ?? report.summary };
  if (report.status === 'blocked')
    return { question: `Blocked: ${[report.summary, report.question ?? ''].join(' ').trim()}` };
  if (phase === 'red') {
    const red = { change: work.change, tests: report.tests ?? [], noTest: report.noTest };
    return { stage: 'red-check', problems: [], red };
  }
  return { stage: 'check', problems: [], message: report.commitMessage ?? work.message ?? report.summary };
}

const withTestChanges = (known: TestChange[], declared: TestChange[]): TestChange[] => [
  ...known.filter(({ file }) => !declared.some((change) => change.file === file)),
  ...declared,
];

async function checkRed(unit: Unit): Promise<Ending | undefined> {
  const red = unit.work.red!;
  const checked = await unit.steps.start('checkRed', unit.key('red-check'), { task: unit.id, red });
  const problems = unit.record(checked);
  if (problems.length > 0) return unit.sendBack('red', problems);
  const { tests } = checked;
  unit.save({ stage: 'green', red: { change: red.change, tests, noTest: tests.length > 0 ? undefined : red.noTest } });
  return undefined;
}

async function check(unit: Unit): Promise<Ending | undefined> {
  const { work } = unit;
  const checked = await unit.steps.start('checkGreen', unit.key('check'), { task: unit.id, work });
  const problems = unit.record(checked);
  if (passed(checked)) {
    unit.save({ stage: stageAfterCheck(unit), checked });
    return undefined;
  }
  return work.startedEarly ? moveOntoLandedWork(unit) : unit.sendBack('fix', problems);
}

/** A failure on unlanded work may be a predecessor's, so the unit is judged again on what really lands. */
async function moveOntoLandedWork(unit: Unit): Promise<Ending | undefined> {
  const { onto, commit, conflicts } = await ontoLandedWork(unit);
  const change = { base: onto, head: commit };
  if (conflicts.length > 0) return unit.sendBack('fix', unit.record(conflicted(conflicts)), change);
  unit.save({ change, startedEarly: false });
  return undefined;
}

async function merge(unit: Unit): Promise<Ending | undefined> {
  const { board, queue } = unit.run;
  board.setGreen(unit.id, unit.work.change);
  await unit.predecessorsLanded();
  const landing = await queue.land(unit.id, unit.work);
  if ('landed' in landing) return { state: 'landed' };
  // Its last green work is now known to be no good on the branch.
  board.setGreen(unit.id, undefined);
  return unit.sendBack('fix', unit.record(landing.checked), landing.refused);
}
