import { expect, test } from 'vitest';
import { REVIEW_REPORT, WRITER_REPORT } from '../../src/roles/reports.ts';

test('empty fields from a strict schema, and unknown ones, are dropped', () => {
  const report = { status: 'done', summary: 'Add it' };
  expect(WRITER_REPORT.read({ ...report, noTest: '', tests: null, abort: null, mood: 'good' })).toEqual({ report });
});

test('a reviewer cannot say which file its evidence resolved to', () => {
  const finding = { severity: 'minor', message: 'Odd', plane: 'C', evidence: 'A guess' };
  const { report } = REVIEW_REPORT.read({ verdict: 'approved', findings: [{ ...finding, file: 'src/a.js' }] });
  expect(report.findings).toEqual([finding]);
});

test.each([
  [undefined, 'no JSON report'],
  [{ verdict: 'LGTM' }, 'verdict'],
  [{ verdict: 'rejected', findings: [{ severity: 'critical', message: 'Odd', evidence: 'a:1' }] }, 'findings.0.plane'],
  [{ verdict: 'approved', abort: { cause: 'tired', detail: 'Yes' } }, 'abort.cause'],
])('%j is refused with its fault', (raw, fault) => {
  expect(REVIEW_REPORT.read(raw)).toEqual({ faults: [expect.stringContaining(fault)] });
});

test('a report too long to carry is refused', () => {
  expect(WRITER_REPORT.read({ status: 'done', summary: 'x'.repeat(100_001) }).faults[0]).toContain('longer than');
});

test.each([WRITER_REPORT, REVIEW_REPORT])('an abort stands alone, and outweighs the rest of a report', (format) => {
  const abort = { cause: 'low_confidence', detail: 'Unsure' };
  const aborted = { aborted: 'low confidence: Unsure' };
  expect(format.read({ abort })).toEqual(aborted);
  expect(format.read({ status: 'done', summary: 'Done', verdict: 'approved', abort })).toEqual(aborted);
});
