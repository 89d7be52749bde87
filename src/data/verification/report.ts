import type { GateResult } from '../../model/gates.ts';
import type { Counts } from '../database.ts';
import type { Finding } from './compare.ts';
import { VERIFICATION_FILE } from './sections.ts';

const LINES_SHOWN = 25;
const MARKS = { fail: 'FAIL', gap: 'GAP', pass: 'PASS' };

export interface Account {
  findings: Finding[];
  before: Counts;
  after: Counts;
  /** What was applied. */
  note: string;
}

/** The gate, and the same account with nothing left out. */
export function dataReport({ findings, before, after, note }: Account): { gate: GateResult; full: string } {
  const having = (result: string): Finding[] => findings.filter((finding) => finding.result === result);
  const [failed, gaps, passed] = [having('fail'), having('gap'), having('pass')];
  const lines = [...failed, ...gaps, ...passed].map(
    ({ check, result, text }) => `${MARKS[result]} ${check.label}: ${text}`,
  );
  const headline =
    findings.length === 0
      ? `${VERIFICATION_FILE} is missing or has no table of expected values, so the data was not checked.`
      : `${passed.length} of ${findings.length} checks passed.`;
  const tables = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const counts = tables
    .toSorted((a, b) => Number(before[a] === after[a]) - Number(before[b] === after[b]))
    .map((table) => `${table} ${before[table] ?? 'absent'} → ${after[table] ?? 'absent'}`);
  const write = (most: number): string => {
    const cut = (items: string[]): string[] =>
      items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
    return [headline, ...cut(lines), `Rows before and after: ${cut(counts).join(', ') || 'no tables'}.`, note].join(
      '\n',
    );
  };
  const result = failed.length > 0 ? 'fail' : gaps.length > 0 || findings.length === 0 ? 'inconclusive' : 'pass';
  return { gate: { name: 'data', result, detail: write(LINES_SHOWN) }, full: write(Infinity) };
}
