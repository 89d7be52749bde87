import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { describeRun } from '../../src/model/describe-run.ts';
import { RunRecord } from '../../src/model/fold.ts';
import { clock, command, cost } from '../../src/terminal/wording/phrases.ts';
import { summary } from '../../src/terminal/wording/summary.ts';

test.each([
  [{ turns: 0, unpricedTurns: 0, costUsd: 0 }, 'no agent turns'],
  [{ turns: 1, unpricedTurns: 0, costUsd: 0 }, '$0.00 (1 agent turn)'],
  [{ turns: 2, unpricedTurns: 0, costUsd: 0.004, inputTokens: 1200 }, '$0.0040 (2 agent turns, 1,200 tokens)'],
  [{ turns: 3, unpricedTurns: 1, costUsd: 1.5 }, 'at least $1.50 (3 agent turns; 1 reported no price)'],
  [{ turns: 3, unpricedTurns: 3, costUsd: null }, 'unknown, as no turn reported a price (3 agent turns)'],
])('the cost of %j', (spend, text) => expect(cost({ inputTokens: 0, outputTokens: 0, ...spend })).toBe(text));

test('the clock gains hours when it needs them', () => {
  expect([0, 59_999, 3_725_000].map(clock)).toEqual(['00:00', '00:59', '1:02:05']);
});

test('a shell reads a printed command as the words that it was made of', () => {
  const words = ['a b', "it's", '$HOME', '`id`', '*', '~', '', 'a;b', 'greenlit/plan'];
  const printed = execFileSync('sh', ['-c', command('printf', '%s\\n', ...words).text], { encoding: 'utf8' });
  expect(printed).toBe(`${words.join('\n')}\n`);
});

test('a passed run still shows its risks, its findings and the gates that proved nothing', () => {
  const finding = (plane, message, evidence) => ({ task: '1', severity: 'minor', plane, message, evidence });
  const events = [
    {
      type: 'planned',
      manualSteps: [],
      title: 'Notes',
      branch: 'greenlit/plan',
      tasks: [{ id: '1', title: 'Note', needs: [] }],
    },
    { type: 'gate', task: '1', gate: { name: 'red', result: 'inconclusive', detail: 'No result for each test.' } },
    { type: 'reviewed', task: '1', open: [finding('C', 'May be slow', 'a guess'), finding('A', 'Odd name', 'a.js:1')] },
    { type: 'settled', task: '1', settlement: { state: 'landed', change: { base: 'a', head: 'b' } } },
    { type: 'ended', state: 'passed' },
  ];
  const record = new RunRecord(events.map((event, seq) => ({ ...event, seq, at: 0 })));
  const lines = summary(describeRun(record, { live: false, locate: String }));
  const text = lines.map((line) => line.text ?? line).join('\n');

  expect(text).toContain('could not prove\n  task 1, minor: May be slow (a guess)\n\n');
  expect(text).toContain('blocked nothing\n  task 1, minor: Odd name (a.js:1)\n\n');
  expect(text).toContain('red inconclusive: No result for each test. (task 1)');
  expect(text).toContain('tests skipped: Did not run. (task 1)');
});
