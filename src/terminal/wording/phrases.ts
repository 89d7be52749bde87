import type { GateResult } from '../../model/gates.ts';
import { count, dollars } from '../../model/phrases.ts';
import { shellWords } from '../../model/shell.ts';
import type { SpendStatus } from '../../model/status.ts';
import { type Line, plain, type Tone } from '../screen.ts';

export { clock, count, shortCommit, unitId, unitName } from '../../model/phrases.ts';

const BRIEF_LENGTH = 160;

export const toned = (tone: Tone, text: string): Line => ({ tone, text });

export const indent = (text: string, width: number): string => text.trimEnd().replace(/^(?=.)/gm, ' '.repeat(width));

export function brief(text: string): string {
  const line = plain(text).trim().replace(/\s+/g, ' ');
  return line.length > BRIEF_LENGTH ? `${line.slice(0, BRIEF_LENGTH - 1)}…` : line;
}

/** Nothing when there are no lines to head. */
export const section = (heading: string, lines: Line[]): Line[] =>
  lines.length > 0 ? ['', toned('strong', heading), ...lines] : [];

/** Rows with their columns aligned. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  return rows.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at]!)).join('  ')}`.trimEnd());
}

/** A command that is safe to paste into a POSIX shell. */
export const command = (...words: string[]): Line => toned('command', `  ${shellWords(...words)}`);

export function cost({ costUsd, turns, unpricedTurns, inputTokens, outputTokens }: SpendStatus): string {
  if (turns === 0) return 'no agent turns';
  const tokens = inputTokens + outputTokens;
  const used = `${count(turns, 'agent turn')}${tokens > 0 ? `, ${count(tokens, 'token')}` : ''}`;
  if (costUsd === null) return `unknown, as no turn reported a price (${used})`;
  if (unpricedTurns > 0) return `at least ${dollars(costUsd)} (${used}; ${unpricedTurns} reported no price)`;
  return `${dollars(costUsd)} (${used})`;
}

/** A missing smoke test is said once, when the run starts. */
export const isUnproved = ({ name, result }: GateResult): boolean =>
  result === 'inconclusive' || (result === 'skipped' && name !== 'smoke');
