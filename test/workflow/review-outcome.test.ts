import { expect, test } from 'vitest';
import { reviewOutcome } from '../../src/workflow/review-outcome.ts';

const finding = (more) => ({
  severity: 'important',
  plane: 'A',
  message: 'Leak',
  evidence: 'a.ts:1',
  file: 'a.ts',
  ...more,
});

function outcome(report, again?) {
  const review = { task: '1', role: 'spec-reviewer', commit: 'c', again };
  const { problems, open, events } = reviewOutcome({
    ...review,
    report: { verdict: 'approved', criteria: [], findings: [], ...report },
  });
  return { back: problems.length, open: open.length, gate: events.at(-1).gate.result };
}

const SENT_BACK = { back: 1, open: 0, gate: 'fail' };
const PASSED_ON = { back: 0, open: 1, gate: 'pass' };

test.each([
  ['PASS', { back: 0, open: 0, gate: 'pass' }],
  ['FAIL', SENT_BACK],
  ['UNKNOWN', SENT_BACK],
])('a criterion that is %s, under "approved"', (status, expected) => {
  expect(outcome({ criteria: [{ text: 'Adds', status }] })).toEqual(expected);
});

test.each([
  ['critical', 'A', SENT_BACK],
  ['important', 'A', SENT_BACK],
  ['critical', 'B', SENT_BACK],
  ['important', 'B', SENT_BACK],
  ['minor', 'A', PASSED_ON],
  ['critical', 'C', PASSED_ON],
  ['important', 'C', PASSED_ON],
])('a finding that is %s and of plane %s, whatever the verdict', (severity, plane, expected) => {
  for (const verdict of ['approved', 'rejected']) {
    expect(outcome({ verdict, findings: [finding({ severity, plane })] })).toEqual(expected);
  }
});

const other = { text: 'Typo (b.ts:1)', file: 'b.ts' };

test.each([
  ['is new and about an untouched file', {}, other, [], PASSED_ON],
  ['is about a file that the fix touched', {}, other, ['a.ts'], SENT_BACK],
  ['is critical', { severity: 'critical' }, other, [], SENT_BACK],
  ['names no file', { plane: 'B', file: undefined }, other, [], SENT_BACK],
  ['is about the file of an ignored problem', {}, { text: 'Typo', file: 'a.ts' }, [], SENT_BACK],
  ['repeats a problem at another place', {}, { text: 'Leak (b.ts:1)', file: 'b.ts' }, [], SENT_BACK],
  ['may restate an unmet criterion', {}, { text: 'Not met: Adds' }, [], SENT_BACK],
])('in a second look, a finding that %s', (_, more, problem, touched, expected) => {
  expect(outcome({ findings: [finding(more)] }, { earlier: { problems: [problem] }, touched })).toEqual(expected);
});
