import type { Recorded } from './events.ts';
import { RunRecord } from './fold.ts';
import type { GateResult } from './gates.ts';
import type { Need } from './plan.ts';
import type { Finding } from './reports.ts';
import type { Change } from './work.ts';

/** A turn, or gates that ran together. Times are on the run's own clock, which stands still in a pause. */
export interface Span {
  task: string;
  from: number;
  /** Absent while a turn is being taken. */
  to?: number;
  turn?: Extract<Recorded, { type: 'turn-started' }>;
  /** Why the turn gave no report. */
  fault?: string;
  gates: GateResult[];
}

export type RaisedFinding = Finding & { from: string };

/** The work as one review saw it, or as it stands. */
export interface Revision {
  change: Change;
  findings: RaisedFinding[];
}

export interface UnitHistory {
  needs: Need[];
  events: Recorded[];
  spans: Span[];
  /** Those that reviewers saw. */
  reviewed: Revision[];
  /** When its latest stage, turn or gate began or ended. A gate's event tells only of its end. */
  mark: number;
}

/** The fold, and beside it the steps by which each unit got there. */
export class History {
  readonly record = new RunRecord();
  readonly notices = new Set<string>();
  /** When the latest event happened, in milliseconds since the epoch. */
  lastAt = 0;
  #units = new Map<string, UnitHistory>();
  readonly #taking = new Map<string, Span>();

  constructor(events: Iterable<Recorded> = []) {
    for (const event of events) this.apply(event);
  }

  get units(): ReadonlyMap<string, UnitHistory> {
    return this.#units;
  }

  of(id: string): UnitHistory {
    if (!this.#units.has(id)) this.#units.set(id, { needs: [], events: [], spans: [], reviewed: [], mark: 0 });
    return this.#units.get(id)!;
  }

  /** Oldest first. The last is what landed, or the work as it stands. */
  revisions(id: string): Revision[] {
    const { reviewed } = this.of(id);
    const { settled, work } = this.record.unit(id) ?? {};
    const change = settled?.state === 'landed' ? settled.change : work?.change;
    if (!change || change.base === change.head) return reviewed;
    const last = reviewed.at(-1);
    const seen = last && (settled?.state === 'landed' || last.change.head === change.head);
    return seen ? [...reviewed.slice(0, -1), { ...last, change }] : [...reviewed, { change, findings: [] }];
  }

  apply(event: Recorded): void {
    const before = 'task' in event ? this.record.unit(event.task ?? '')?.work : undefined;
    this.record.apply(event);
    this.lastAt = event.at;
    const now = this.record.elapsedMs;
    if (event.type === 'planned') this.#replan(event);
    if (event.type === 'started' || event.type === 'ended') this.#cutShort(now);
    if (event.type === 'started') this.notices.clear();
    if (event.type === 'notice' && event.task === undefined) this.notices.add(event.message);
    if (!('task' in event) || event.task === undefined) return;

    const { task } = event;
    const unit = this.of(task);
    const previous = unit.events.at(-1);
    unit.events.push(event);
    if (event.type === 'work' && event.work.stage !== before?.stage) unit.mark = now;
    if (event.type === 'reordered') {
      const known = (id: string): Need | undefined => unit.needs.find((need) => need.id === id && !need.queued);
      unit.needs = event.needs.map((id) => known(id) ?? { id, reason: event.reason });
    }
    if (event.type === 'turn-started') {
      unit.spans.push({ task, from: now, turn: event, gates: [] });
      this.#taking.set(event.turn, unit.spans.at(-1)!);
    }
    if (event.type === 'turn-ended') {
      Object.assign(this.#taking.get(event.turn) ?? {}, { to: now, fault: event.fault?.message });
      this.#taking.delete(event.turn);
      unit.mark = now;
    }
    if (event.type === 'gate') {
      if (previous?.type === 'gate' && previous.seq === event.seq - 1) unit.spans.at(-1)!.gates.push(event.gate);
      else unit.spans.push({ task, from: unit.mark, to: now, gates: [event.gate] });
      unit.mark = now;
    }
    if (event.type === 'reviewed') {
      const change = { base: before?.change.base ?? this.record.heading.base, head: event.commit };
      if (unit.reviewed.at(-1)?.change.head !== change.head) unit.reviewed.push({ change, findings: [] });
      unit.reviewed.at(-1)!.findings.push(...event.report.findings.map((each) => ({ ...each, from: event.role })));
    }
  }

  #replan({ tasks }: Extract<Recorded, { type: 'planned' }>): void {
    const earlier = this.#units;
    this.#units = new Map([...earlier].filter(([id]) => id.startsWith('@')));
    for (const { id, was, needs } of tasks) {
      const unit = Object.assign(this.of(id), earlier.get(was ?? ''), { needs });
      for (const span of unit.spans) span.task = id;
    }
  }

  #cutShort(now: number): void {
    for (const span of this.#taking.values()) Object.assign(span, { to: now, fault: 'It was cut short.' });
    this.#taking.clear();
  }
}

export const logsOf = ({ turn, gates }: Span): string[] => (turn ? [turn.log] : gates.flatMap(({ log }) => log ?? []));
