import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confidence } from '../../src/model/confidence.ts';

const PLAIN = { red: 'pass', tests: 'pass', integrity: 'pass', 'spec-review': 'pass', 'quality-review': 'pass' };
const FULL = { lint: 'pass', smoke: 'pass', 'cross-review': 'pass', data: 'pass' };
const gates = (results) => Object.entries(results).map(([name, result]) => ({ name, result }));
const landed = (results = {}) => ({ state: 'landed', commit: 'c', gates: gates({ ...PLAIN, ...results }) });
const run = (tasks, rest = {}) =>
  confidence({
    state: 'passed',
    baseline: gates({ tests: 'pass', lint: 'pass' }),
    integration: { state: 'landed', gates: [] },
    disputes: [],
    tasks,
    ...rest,
  });

test.each([
  ['tests and reviews alone', { smoke: 'skipped', data: 'skipped' }, 85],
  ['all the evidence', FULL, 100],
  ['a gap in the data', { ...FULL, data: 'inconclusive' }, 80],
  ['a skipped second model', { ...FULL, 'cross-review': 'skipped' }, 95],
  ['a linter that already failed', { ...FULL, lint: 'inconclusive' }, 95],
  ['only an exit code', { red: 'inconclusive', integrity: 'inconclusive' }, 76],
  ['no tests', { ...FULL, tests: 'skipped' }, 55],
])('%s', (_, results, score) => {
  expect(run([landed(results)])).toMatchObject({ confidence: score, confidenceFlagged: score < 70 });
});

test('one gap among many tasks shows, and tasks that were already ticked cost nothing', () => {
  const many = Array(99).fill(landed(FULL));
  expect(run([...many, landed({ ...FULL, data: 'inconclusive' })]).confidence).toBe(99);
  expect(run([...many, { state: 'skipped', gates: [] }]).confidence).toBe(100);
});

test('a failed gate or an unfinished plan is under 70, and lost points come with advice', () => {
  const names = Object.keys({ ...PLAIN, ...FULL, audit: 0 });
  const results = fc.dictionary(fc.constantFrom(...names), fc.constantFrom('pass', 'skipped', 'inconclusive'));
  const spoilers = fc.constantFrom(
    ...names.map((name) => [[landed({ [name]: 'fail' })], {}]),
    [[{ state: 'skipped', leftOut: true, gates: [] }], {}],
    ...['running', 'paused', 'failed'].map((state) => [[], { state }]),
  );
  fc.assert(
    fc.property(fc.array(results, { maxLength: 30 }), spoilers, fc.nat(9), (all, [more, rest], open) => {
      const tasks = [...all.map((each) => landed({ ...FULL, ...each })), ...more];
      const { confidence: score, confidenceBreakdown: parts } = run(tasks, { ...rest, disputes: Array(open).fill({}) });
      expect(score).toBeLessThan(70);
      expect(score).toBe(
        Math.max(
          0,
          parts.reduce((sum, { points }) => sum + points, 0),
        ),
      );
      expect(parts.filter(({ points, most, raise }) => points < most && !raise)).toEqual([]);
    }),
  );
});
