import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { RunRecord } from '../../src/model/fold.ts';
import { board } from '../../src/terminal/wording/board.ts';

const work = (task, stage, rounds = 0) => ({ type: 'work', task, work: { stage, rounds } });
const landed = (task) => ({ type: 'settled', task, settlement: { state: 'landed', change: {} } });

function draw(columns, rows) {
  const tasks = Array.from({ length: 200 }, (_, at) => ({
    id: String(at + 1),
    title: `長い題名 \x1b[2J${'word '.repeat(30)}`,
    needs: [],
  }));
  const events = [
    { type: 'planned', tasks },
    ...tasks.slice(0, 100).map(({ id }) => landed(id)),
    work('150', 'fix', 2),
    { type: 'turn-ended', task: '150', role: 'implementer', usage: { costUsd: 1.5 } },
    { type: 'asked', task: '199', question: 'Which colour?' },
  ];
  const record = new RunRecord(events.map((event) => ({ ...event, at: 0 })));
  const activity = (id) =>
    id === '150' ? { since: 535_000, actions: ['implementer: \x1b]0;title\x07Edit src/a.js'] } : undefined;
  return board({ record, activity, now: 600_000, start: { at: 0, progress: 0 }, columns, rows }).map(
    (line) => line.text ?? line,
  );
}

test('the board shows what runs and what is stuck, with its round, time and cost, and an estimate', () => {
  const text = draw(80, 12).join('\n');
  expect(text).toMatch(/▸ 150 ●◐··· 長い題名.* round 2 01:05 +\$1\.50\n +implementer: Edit src\/a\.js\n/);
  expect(text).toMatch(/\? 199 .*\n +waits for you: Which colour\?/);
  expect(text).toMatch(/and 193 more\n█{10}░{10} {2}100\/200 landed {2}10:00 {2}about 10 min left {2}\$1\.50$/);
  expect(text).not.toContain('\x1b');
});

test.each([
  [80, 24],
  [200, 30],
  [40, 6],
  [10, 2],
])('it fits %i columns and %i rows', (columns, rows) => {
  const lines = draw(columns, rows);
  expect(lines.length).toBeLessThanOrEqual(rows);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
});
