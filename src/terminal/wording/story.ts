import { isReview } from '../../model/describe-run.ts';
import type { Recorded } from '../../model/events.ts';
import type { RunRecord } from '../../model/fold.ts';
import type { GateResult } from '../../model/gates.ts';
import type { Phase, Role } from '../../model/roles.ts';
import type { Settlement } from '../../model/run-input.ts';
import type { Stage } from '../../model/work.ts';
import type { Line, Tone } from '../screen.ts';
import { wrap } from '../wrap.ts';
import { brief, clock, count, isUnproved, shortCommit, toned, unitName } from './phrases.ts';

type Remark = [text: string, tone?: Tone];

const PROBLEMS_SHOWN = 5;
const WRITING: Record<Phase, string> = {
  red: 'writing tests that fail',
  green: 'making the tests pass',
  fix: 'fixing what was sent back',
  evidence: 'packing the evidence',
};
const READING: Partial<Record<Role, string>> = {
  'spec-freezer': 'writing the spec',
  verifier: 'judging each criterion',
  planner: 'studying the plan',
  'pre-flight': 'judging whether it is safe to begin',
};
const PASSES: Record<string, string> = {
  spec: 'spec frozen',
  verifier: 'every criterion verified',
  red: 'red check passed',
  tests: 'tests passed',
  data: 'data verified',
  smoke: 'smoke test passed',
  'spec-review': 'spec review approved',
  'quality-review': 'quality review approved',
  'cross-review': 'cross-model review approved',
  'integration-review': 'integration review approved',
};

/** What one event adds to the account of a run. `record` already holds the event. */
export function story(event: Recorded, record: RunRecord, columns?: number): Line[] {
  const who = 'task' in event && event.task ? unitName(event.task) : 'run';
  const margin = `${clock(record.elapsedMs)}  ${who.padEnd('integration'.length)}  `;
  return remarks(event, record).map(([text, tone]) => {
    const rows = text
      .trimEnd()
      .split('\n')
      .flatMap((row) => (columns ? wrap(row, Math.max(20, columns - margin.length), '  ') : row));
    const line = margin + rows.join(`\n${' '.repeat(margin.length)}`);
    return tone ? toned(tone, line) : line;
  });
}

function remarks(event: Recorded, record: RunRecord): Remark[] {
  switch (event.type) {
    case 'started': {
      const { title, branch } = record.heading;
      if (isReview(record.heading)) return [[brief(title), 'strong']];
      const left = [...record.tasks.values()].filter((task) => !task.settled).length;
      const tasks = left === record.tasks.size ? count(left, 'task') : `${left} of ${count(record.tasks.size, 'task')}`;
      return [[`${brief(title)}: ${tasks} to do, on the branch ${branch}`, 'strong']];
    }
    case 'notice':
      return [[event.message]];
    case 'baseline':
      return event.gates.flatMap((gate) => [[`before any change: ${verdict(gate)}`], ...caveats(gate)]);
    case 'turn-started': {
      const title = event.phase === 'red' ? record.unit(event.task)?.title : undefined;
      return [[`${activity(event.role, event.phase)}${title ? `: ${brief(title)}` : ''}`, title ? undefined : 'quiet']];
    }
    case 'turn-ended':
      return event.fault ? [[`the ${event.role}'s turn broke off: ${brief(event.fault.message)}`, 'caution']] : [];
    case 'gate':
      return [...gateRemarks(event.gate, record.unit(event.task)?.work?.stage), ...caveats(event.gate)];
    case 'sent-back': {
      const more = event.problems.length - PROBLEMS_SHOWN;
      return [
        [`sent back (${event.free ? "caused by another task's work" : `round ${event.round}`}):`, 'caution'],
        ...event.problems.slice(0, PROBLEMS_SHOWN).map(({ from, text }): Remark => [`  ${from}: ${brief(text)}`]),
        ...(more > 0 ? [[`  and ${more} more`] satisfies Remark] : []),
      ];
    }
    case 'backed-up':
      return [['backed the database up, and is applying its change', 'quiet']];
    case 'reordered':
      return [[`now waits for ${event.needs.join(', ') || 'nothing'}. ${brief(event.reason)}`, 'quiet']];
    case 'asked':
      return [[`asks: ${brief(event.question)}`, 'caution']];
    case 'answered':
      return event.answer === undefined ? [] : [[`answered: ${brief(event.answer)}`]];
    case 'settled':
      return [settlement(event.settlement)];
    case 'ended':
      return [[event.state, 'strong']];
    case 'evidence':
    case 'planned':
    case 'plan-answered':
    case 'work':
    case 'reviewed':
    case 'branch-reviewed':
      return [];
  }
}

export const activity = (role: Role, phase: Phase | undefined): string =>
  `${role} is ${phase ? WRITING[phase] : (READING[role] ?? 'reading the change')}`;

function verdict({ name, result, detail }: GateResult): string {
  if (result === 'pass') return PASSES[name] ?? `${name} passed`;
  const gate = name === 'red' ? 'red check' : name.replace('-', ' ');
  // What failed is told once, when the work is sent back.
  if (result === 'fail')
    return `${gate} ${name.endsWith('-review') || name === 'verifier' ? 'found problems' : 'failed'}`;
  return `${gate} ${result}${detail ? `: ${brief(detail)}` : ''}`;
}

/** What a pass does not cover. */
function caveats({ name, result, detail, flaky = [] }: GateResult): Remark[] {
  const notes = flaky.map((test) => `flaky, passed when run again alone: ${brief(test)}`);
  if (name === 'tests' && result === 'pass' && detail) notes.push(detail);
  if (name === 'data' && result === 'pass') return [[detail!, 'quiet']];
  return notes.map((note) => [note, 'caution']);
}

function gateRemarks(gate: GateResult, stage: Stage | undefined): Remark[] {
  if (gate.result === 'pass') return gate.name in PASSES ? [[verdict(gate)]] : [];
  // Integrity is skipped only beside the failure that is the news.
  if (gate.result === 'skipped' && (!isUnproved(gate) || gate.name === 'integrity')) return [];
  if (gate.result === 'fail' && stage === 'check') return [[`reported done, but ${verdict(gate)}`, 'caution']];
  return [[verdict(gate), gate.result === 'skipped' ? 'quiet' : 'caution']];
}

function settlement(settled: Settlement): Remark {
  switch (settled.state) {
    case 'landed': {
      const { base, head } = settled.change;
      return [head === base ? 'passed, with nothing to change' : `landed as ${shortCommit(head)}`, 'good'];
    }
    case 'failed':
      return [`failed: ${brief(settled.reason)}`, 'bad'];
    case 'skipped':
      return [`skipped: ${brief(settled.reason)}`];
    case 'manual':
      return ['left to you'];
    case 'done':
      return ['already ticked in the plan'];
  }
}
