import type { GateResult } from '../../model/gates.ts';
import { INTEGRATION, PLANNER } from '../../model/plan.ts';
import { shellWords } from '../../model/shell.ts';
import type { SpendStatus } from '../../model/status.ts';
import { type Line, plain, type Tone } from '../screen.ts';

const BRIEF_LENGTH = 160;

export const toned = (tone: Tone, text: string): Line => ({ tone, text });

// toLocaleString would load locale data, which takes a fifth of the time of `status`.
const withCommas = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (n: number, noun: string): string => `${withCommas(n)} ${noun}${n === 1 ? '' : 's'}`;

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

/** The id as a user types it. */
export const unitId = (id: string): string => (id === INTEGRATION || id === PLANNER ? id.slice(1) : id);
export const unitName = (id: string): string => (unitId(id) === id ? `task ${id}` : unitId(id));

export const shortCommit = (commit: string): string => commit.slice(0, 7);

/** A command that is safe to paste into a POSIX shell. */
export const command = (...words: string[]): Line => toned('command', `  ${shellWords(...words)}`);

/** Minutes and seconds, with hours in front once there are any. */
export function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [hours, ...rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return [...(hours ? [hours] : []), ...rest.map((part) => String(part).padStart(2, '0'))].join(':');
}

export function cost({ costUsd, turns, unpricedTurns, inputTokens, outputTokens }: SpendStatus): string {
  if (turns === 0) return 'no agent turns';
  const tokens = inputTokens + outputTokens;
  const used = `${count(turns, 'agent turn')}${tokens > 0 ? `, ${count(tokens, 'token')}` : ''}`;
  if (costUsd === null) return `unknown, as no turn reported a price (${used})`;
  const dollars = `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`;
  if (unpricedTurns > 0) return `at least ${dollars} (${used}; ${unpricedTurns} reported no price)`;
  return `${dollars} (${used})`;
}

/** A missing smoke test is said once, when the run starts. */
export const isUnproved = ({ name, result }: GateResult): boolean =>
  result === 'inconclusive' || (result === 'skipped' && name !== 'smoke');
