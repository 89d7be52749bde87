import { expect, test, vi } from 'vitest';
import { readDraft } from '../../src/plans/dialects/index.ts';
import { Ticker } from '../../src/plans/tick.ts';
import { SAMPLES } from './samples.ts';

vi.mock('../../src/plans/dialects/index.ts', { spy: true });

const tasksOf = (text) => readDraft(text, 'plan').tasks;
const tick = (text, ...ids) =>
  new Ticker('plan').tick(
    text,
    tasksOf(text).filter(({ id }) => ids.includes(id)),
  );

test.each(SAMPLES)('$dialect is ticked in its own way', ({ dialect, text }) => {
  const status = dialect === 'cursor' ? 'completed' : 'done';
  const expected = text
    .replaceAll('[ ]', '[x]')
    .replaceAll('pending', status)
    .replaceAll('"passes": false', '"passes": true');
  expect(new Ticker('plan').tick(text, tasksOf(text))).toBe(expected);
});

test("a parent's box follows its last child", () => {
  const text = '- [ ] 1. A\n- [-] 1.1 B\n- [ ] 1.2 C\n- [X] 1.3 D';
  expect(tick(text, '1.1')).toBe('- [ ] 1. A\n- [x] 1.1 B\n- [ ] 1.2 C\n- [X] 1.3 D');
  expect(tick(tick(text, '1.1'), '1.2')).toBe('- [x] 1. A\n- [x] 1.1 B\n- [x] 1.2 C\n- [X] 1.3 D');
});

test('a step for the user stays open, as does its parent, and the task is done without it', () => {
  const ticked = tick('### Task 1: A\n- [ ] Write it\n- [ ] Push to origin\n```\n- [ ] sample\n```', '1');
  expect(ticked).toBe('### Task 1: A\n- [x] Write it\n- [ ] Push to origin\n```\n- [ ] sample\n```');
  expect(tasksOf(ticked)[0].done).toBe(true);
  const outline = '- [ ] 1. Ship\n  - [ ] 1.1 Deploy to production';
  expect(tick(outline, '1.1')).toBe(outline);
});

test('a box in a heading is ticked', () => {
  expect(tick('## [ ] Task 1: A\n## [ ] Task 2: B', '2')).toBe('## [ ] Task 1: A\n## [x] Task 2: B');
});

test('Task Master: a cancelled subtask and another tag are left alone, and a missing status is added', () => {
  const list = (status) => `{"tasks":[{${status}"id":1,"title":"A","subtasks":[{"title":"B","status":"cancelled"}]}]}`;
  const plan = (status) => `{"copy":${list('')},"master":${list(status)}}`;
  expect(tick(plan(''), '1')).toBe(plan('"status": "done", '));
});

test.each(['- [ ] T001 Another title', '- [ ] T002 A', '## T001 A', 'No plan.', '{"tasks": ['])(
  '%j is left alone',
  (text) => {
    expect(new Ticker('plan').tick(text, [{ id: 'T001', title: 'A' }])).toBe(text);
  },
);

test('its last result is not parsed again, but an edited text is', () => {
  let text = '- [ ] A\n- [ ] B\n- [ ] C';
  const [a, b, c] = tasksOf(text);
  const ticker = new Ticker('plan');
  vi.mocked(readDraft).mockClear();
  text = ticker.tick(ticker.tick(text, [a]), [b]);
  expect(readDraft).toHaveBeenCalledTimes(1);
  expect(ticker.tick(`# New\n${text}`, [c])).toBe('# New\n- [x] A\n- [x] B\n- [x] C');
});
