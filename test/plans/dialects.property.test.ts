import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GreenlitError } from '../../src/model/errors.ts';
import { readDraft } from '../../src/plans/dialects/index.ts';
import { Ticker } from '../../src/plans/tick.ts';
import { SAMPLES } from './samples.ts';

const RUNS = { seed: 5, numRuns: 60 };
const box = (done) => (done ? '[x]' : '[ ]');
const lines = (head, write) => (tasks) => [head, ...tasks.map(write)].join('\n');
const group = (tasks, at) => tasks.slice(at, at + 2).every(({ done }) => done);

/** Each writes a plan from a model, so that the right reading and the right tick are known without the reader. */
const WRITERS = {
  'task-headings': lines(
    '# Shop',
    (t, at) => `## Task ${at}: ${t.title}\n${t.detail}\n\n- ${box(t.done)} a\n  * ${box(t.done)} b`,
  ),
  'spec-kit': lines('# Tasks', (t, at) => `- ${box(t.done)} T00${at} [P] ${t.title}\n  - ${t.detail}`),
  kiro: lines('# Implementation Plan', (t, at, all) => {
    const parent = at % 2 ? '' : `- ${box(group(all, at))} ${at / 2 + 1}. Group\n`;
    return `${parent}- ${box(t.done)} ${(at >> 1) + 1}.${at % 2} ${t.title}\n  - ${t.detail}`;
  }),
  openspec: lines('## 1. Work', (t, at) => `- ${box(t.done)} 1.${at} ${t.title}\n  - ${t.detail}`),
  freeform: lines('', (t) => `* ${box(t.done)} ${t.title}\n\n\t${t.detail}`),
  cursor: (tasks) => {
    const todo = (t, at) =>
      `  - status: ${t.done ? 'completed' : 'pending'}\n    id: t${at}\n    content: ${JSON.stringify(`${t.title}\n${t.detail}`)}`;
    return `${lines('---\ntodos:', todo)(tasks)}\n---\n`;
  },
  taskmaster: (tasks) => {
    const record = (t, id) => ({ id, title: t.title, details: t.detail, status: t.done ? 'done' : 'pending' });
    return JSON.stringify(
      { tasks: tasks.map((t, id) => ({ ...record(t, id), subtasks: [record(t, 1)] })) },
      null,
      '\t',
    );
  },
  'ralph-prd': (tasks) =>
    JSON.stringify({ userStories: tasks.map((t, id) => ({ passes: t.done, id, title: t.title, notes: t.detail })) }),
};

const words = fc.array(
  fc.constantFrom('a', 'é', '模型', '🚀', '[ ]', '"status":', 'pending', 'false', '$&', 'src/a.js'),
  { maxLength: 4 },
);
const sentence = (first) => words.map((rest) => [first, ...rest].join(' '));
const model = fc.array(
  fc.record({ title: sentence('Add'), detail: sentence('Mind'), done: fc.boolean(), lands: fc.boolean() }),
  { minLength: 1, maxLength: 7 },
);
const editor = fc.record({ bom: fc.constantFrom('', '\uFEFF'), end: fc.constantFrom('\n', '\r\n', '\r') });

test.each(Object.entries(WRITERS))('%s: reads what was written, and ticks nothing else', (dialect, write) => {
  const property = fc.property(model, editor, (tasks, { bom, end }) => {
    const save = (written) => bom + write(written).replaceAll('\n', end);
    const before = readDraft(save(tasks), 'plan');
    expect(before).toMatchObject({
      dialect,
      tasks: tasks.map(({ title, done, detail }) => ({ title, done, text: expect.stringContaining(detail) })),
    });

    const ticker = new Ticker('plan');
    const landed = before.tasks.filter((_, at) => tasks[at].lands).toReversed();
    const ticked = landed.reduce((text, task) => ticker.tick(text, [task]), save(tasks));
    expect(ticked).toBe(save(tasks.map((task) => ({ ...task, done: task.done || task.lands }))));

    const untouched = ({ preamble, tasks: read }) => [
      preamble,
      ...read.filter((_, at) => !tasks[at].lands).map(({ text }) => text),
    ];
    expect(untouched(readDraft(ticked, 'plan'))).toEqual(untouched(before));
  });
  fc.assert(property, RUNS);
});

test('any mix of lines is read or refused, and no line of it is lost', () => {
  const markdown = SAMPLES.filter(({ path, dialect }) => path.endsWith('.md') && dialect !== 'cursor');
  const pool = [
    ...markdown.flatMap(({ text }) => text.split('\n')),
    '```',
    '---',
    '> - [ ] a',
    '-',
    '<!--',
    '-->',
    '### Step 1: A',
    '## 2. B',
  ];
  const mixed = fc.array(fc.tuple(fc.constantFrom('', '', '  ', '\t'), fc.constantFrom(...pool)), {
    maxLength: 25,
    size: 'max',
  });
  const property = fc.property(mixed, (parts) => {
    const text = parts.map((part) => part.join('')).join('\n');
    let draft;
    try {
      draft = readDraft(text, 'plan');
    } catch (error) {
      if (error instanceof GreenlitError) return;
      throw error;
    }
    const kept = [draft.preamble, ...draft.tasks.map((task) => task.text)].join('\n');
    for (const line of text.split('\n')) expect(kept).toContain(line.trim());
    expect(new Ticker('plan').tick(text, draft.tasks).replaceAll('[x]', '[ ]')).toBe(text);
  });
  fc.assert(property, { ...RUNS, numRuns: 1000 });
});
