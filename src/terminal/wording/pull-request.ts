import type { GateResult } from '../../model/gates.ts';
import type { RunStatus, TaskStatus } from '../../model/status.ts';
import { clock, cost, count, shortCommit, unitId, unitName } from './phrases.ts';

const MARKS: Record<GateResult['result'], string> = {
  pass: '✓',
  fail: '✗',
  skipped: 'skipped:',
  inconclusive: 'inconclusive:',
};
const MAX_TESTS = 5;

/** One line of text that stays text: no markup, link, mention or issue reference comes of it. */
const inline = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|&~$!]/g, '\\$&')
    .replace(/[@#]|:(?=\/\/)|(?<=\bwww)\./gi, '$&&#8203;');

const part = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', `## ${heading}`, '', ...lines] : [];

/** A run as the description of a pull request. */
export function pullRequest(run: RunStatus): string[] {
  const landed = run.tasks.filter(({ state }) => state === 'landed');
  const fix = run.integration.commit ? [run.integration] : [];
  const unlanded = [...run.tasks, ...(run.integration.state === 'failed' ? [run.integration] : [])].filter(
    ({ state }) => state !== 'landed',
  );
  const review =
    run.integration.state === 'landed'
      ? 'The review of the whole branch passed.'
      : '**The review of the whole branch has not passed.**';
  const state = run.state === 'passed' ? 'passed' : `**${run.state === 'failed' ? 'failed' : 'is not finished'}**`;
  return [
    `# ${inline(run.title)}`,
    '',
    `The run ${state}, with ${landed.length} of ${count(run.tasks.length, 'task')} landed. ${review}`,
    '',
    `Confidence: ${run.confidence} of 100${run.confidenceFlagged ? ' (**low**)' : ''}. Cost: ${inline(cost(run))}. Time: ${clock(run.elapsedMs)}.`,
    ...part(
      'What changed',
      landed.length > 0
        ? ['| Task | Change | Commit |', '| --- | --- | --- |', ...[...landed, ...fix].map(changeRow)]
        : [],
    ),
    ...part('Proof', [...landed, ...fix].filter(({ partOf }) => !partOf).flatMap(proof)),
    ...part(
      'Not landed',
      unlanded.map(
        ({ id, title, state: its, reason }) => `- ${inline(`${unitName(id)}, ${title}: ${its}. ${reason ?? ''}`)}`,
      ),
    ),
    ...part('Open findings', [
      ...run.disputes.map(
        ({ task, message, evidence, reply }) =>
          `- ${inline(`${unitName(task)}, disputed: ${message} (${evidence}). The first model says: ${reply}`)}`,
      ),
      ...run.findings.map(
        ({ task, plane, severity, message, evidence }) =>
          `- ${inline(`${unitName(task)}, ${plane === 'C' ? 'unproved risk' : severity}: ${message} (${evidence})`)}`,
      ),
    ]),
    ...part(
      'Manual steps left',
      run.manualSteps.map(({ task, text }) => `- [ ] ${inline(`${task ? unitName(task) : 'plan'}: ${text}`)}`),
    ),
  ];
}

const changeRow = ({ id, title, commit }: TaskStatus): string =>
  `| ${inline(unitId(id))} | ${inline(title)} | ${commit ? shortCommit(commit) : 'no change'} |`;

function proof({ id, gates, rounds, failedFirst }: TaskStatus): string[] {
  const passed = gates.filter(({ result }) => result === 'pass').map(({ name }) => name);
  const tests = failedFirst.slice(0, MAX_TESTS).map(({ file, name }) => `${name}${file && ` (${file})`}`);
  const more = failedFirst.length > MAX_TESTS ? ` and ${failedFirst.length - MAX_TESTS} more` : '';
  return [
    `- **${inline(unitName(id))}**${rounds > 0 ? `, sent back ${count(rounds, 'time')}` : ''}: ${MARKS.pass} ${inline(passed.join(', '))}`,
    ...(tests.length > 0 ? [`  - Failed first, then passed: ${inline(tests.join('; ') + more)}`] : []),
    ...gates
      .filter(({ result }) => result !== 'pass')
      .map(({ name, result, detail }) => `  - ${inline(`${name} ${MARKS[result]} ${detail ?? ''}`)}`),
  ];
}
