import type { RunRecord, UnitRecord } from '../../model/fold.ts';
import { isFinished } from '../../model/run-input.ts';
import type { Stage } from '../../model/work.ts';
import type { Line, Tone } from '../screen.ts';
import { columnsOf } from '../wrap.ts';
import { brief, clock, toned, unitId } from './phrases.ts';
import { STAGES } from './summary.ts';

/** What the record alone cannot say about a unit that is under way. */
export interface Activity {
  /** When it began, on the run's clock. */
  since: number;
  /** The latest line from each agent that is at work on it. */
  actions: string[];
}

export interface BoardFacts {
  record: RunRecord;
  activity(id: string): Activity | undefined;
  /** The run's clock. */
  now: number;
  /** The clock and the progress when this command began. */
  start: { at: number; progress: number };
  columns: number;
  rows: number;
}

/** RED, GREEN, tests, review and merge. A stage that is not listed comes before them. */
const STEPS: Partial<Record<Stage, number>> = { green: 1, fix: 1, check: 2, review: 3, merge: 4 };
/** The share of a task's time that has usually gone by when each step begins. */
const SHARES = [0, 0.25, 0.65, 0.7, 0.95];
const BAR = 20;

const stepOf = ({ work }: UnitRecord): number => (work && STEPS[work.stage]) ?? (work?.checked ? 2 : 0);
const unitsOf = (record: RunRecord): UnitRecord[] => [...record.tasks.values()].filter(({ partOf }) => !partOf);

export function progressOf(record: RunRecord): number {
  const units = unitsOf(record);
  return units.reduce((sum, unit) => sum + (unit.settled ? 1 : SHARES[stepOf(unit)]!), 0) / Math.max(1, units.length);
}

/** The live board, never wider than `columns` or taller than `rows`. Rows that need attention are the last to go. */
export function board(facts: BoardFacts): Line[] {
  const { record, activity, columns, rows } = facts;
  const units = [...unitsOf(record), ...(activity(record.integration.id) ? [record.integration] : [])];
  const urgency = (unit: UnitRecord): number =>
    unit.question !== undefined
      ? 0
      : !unit.settled && activity(unit.id)
        ? 1
        : unit.settled?.state === 'failed'
          ? 2
          : unit.settled
            ? 4
            : 3;
  const idWidth = Math.min(11, Math.max(...units.map(({ id }) => unitId(id).length)));
  const blocks = new Map<UnitRecord, Line[]>();
  let room = rows - 3;
  for (const unit of units.toSorted((a, b) => urgency(a) - urgency(b))) {
    if (room <= 0) break;
    blocks.set(unit, rowsOf(unit, facts, idWidth).slice(0, room));
    room -= blocks.get(unit)!.length;
  }
  const hidden = units.length - blocks.size;
  return [
    '',
    ...units.flatMap((unit) => blocks.get(unit) ?? []),
    ...(hidden > 0 ? [toned('quiet', `  and ${hidden} more`)] : []),
    toned('strong', totals(facts)),
  ]
    .slice(-rows)
    .map((line) => (typeof line === 'string' ? line : { ...line, text: cut(line.text, columns) }));
}

function rowsOf(unit: UnitRecord, { activity, now, columns }: BoardFacts, idWidth: number): Line[] {
  const active = unit.settled ? undefined : activity(unit.id);
  const [mark, tone, doing] = standing(unit, active !== undefined);
  const step = isFinished(unit.settled) ? SHARES.length : unit.work ? stepOf(unit) : -1;
  const steps = SHARES.map((_, at) => (at < step ? '●' : at === step ? '◐' : '·')).join('');
  const round = unit.work?.rounds ? `round ${unit.work.rounds}` : '';
  const cost = unit.spend.costUsd > 0 ? `$${unit.spend.costUsd.toFixed(2)}` : '';
  const figures = `${round.padStart(8)} ${(active ? clock(now - active.since) : '').padStart(5)} ${cost.padStart(6)}`;
  const left = `${mark} ${fit(brief(unitId(unit.id)), idWidth)} ${steps} `;
  const titleWidth = Math.max(8, Math.min(60, columns - columnsOf(left) - figures.length - 1));
  const row = toned(tone, `${left}${fit(brief(unit.title), titleWidth)} ${figures}`.trimEnd());
  const details = active?.actions.length && unit.question === undefined ? active.actions : doing ? [doing] : [];
  return [row, ...details.map((text) => toned('quiet', `${' '.repeat(idWidth + 9)}${brief(text)}`))];
}

function standing(
  { settled, question, work }: UnitRecord,
  active: boolean,
): [mark: string, tone: Tone, doing?: string] {
  if (question !== undefined) return ['?', 'caution', `waits for you: ${question}`];
  if (settled?.state === 'landed') return ['✓', 'good'];
  if (settled?.state === 'failed') return ['✗', 'bad'];
  if (settled) return ['-', 'quiet'];
  return active ? ['▸', 'strong', work && STAGES[work.stage]] : [' ', 'quiet'];
}

function totals({ record, now, start }: BoardFacts): string {
  const progress = progressOf(record);
  const filled = Math.floor(progress * BAR);
  const tasks = [...record.tasks.values()];
  const landed = tasks.filter(({ settled }) => settled?.state === 'landed').length;
  const gained = progress - start.progress;
  // Too little progress says nothing about the pace.
  const leftMs =
    gained * tasks.length >= 0.6 && progress < 1 ? ((now - start.at) * (1 - progress)) / gained : undefined;
  const { costUsd, unpricedTurns } = record.spend;
  return [
    `${'█'.repeat(filled)}${'░'.repeat(BAR - filled)}  ${landed}/${tasks.length} landed`,
    clock(now),
    ...(leftMs === undefined
      ? []
      : [leftMs < 60_000 ? 'under a minute left' : `about ${Math.round(leftMs / 60_000)} min left`]),
    ...(costUsd > 0 ? [`$${costUsd.toFixed(2)}${unpricedTurns > 0 ? '+' : ''}`] : []),
  ].join('  ');
}

function cut(text: string, width: number): string {
  if (columnsOf(text) <= width) return text;
  const kept = [...text].slice(0, width);
  while (kept.length > 0 && columnsOf(kept.join('')) >= width) kept.pop();
  return `${kept.join('')}…`;
}

function fit(text: string, width: number): string {
  const shown = cut(text, width);
  return shown + ' '.repeat(width - columnsOf(shown));
}
