import type { Recorded } from './events.ts';
import type { UnitRecord } from './fold.ts';
import type { Stage } from './work.ts';

/** Where the units' time went, and what starting early cost. */
export class Accounts {
  /** Summed over units, so with work side by side it comes to more than the run took. */
  readonly stageMs: Partial<Record<Stage, number>> = {};
  /** Turns that mended a clash with a predecessor's later fix, or built on work that then failed. */
  readonly wasted = { turns: 0, costUsd: 0 };
  readonly #clocks = new Map<string, { stage: Stage; since: number }>();
  readonly #mending = new Set<string>();

  /** Called before the event is applied to the unit. `now` is the run's own clock, which stands still in a pause. */
  apply(event: Recorded, unit: Pick<UnitRecord, 'id' | 'work' | 'spend'>, now: number): void {
    const early = unit.work?.startedEarly ?? false;
    if (event.type === 'work') this.#enter(unit.id, event.work.stage, now);
    if (event.type === 'asked' || event.type === 'settled') this.#enter(unit.id, undefined, now);
    if (event.type === 'sent-back' && event.free && early) this.#mending.add(unit.id);
    if (event.type === 'sent-back' && !event.free) this.#mending.delete(unit.id);
    if (event.type === 'turn-ended' && this.#mending.has(unit.id)) this.#waste(1, event.usage?.costUsd ?? 0);
    if (event.type === 'settled' && event.settlement.state === 'skipped' && early) {
      this.#waste(unit.spend.turns, unit.spend.costUsd);
    }
  }

  #enter(id: string, stage: Stage | undefined, now: number): void {
    const left = this.#clocks.get(id);
    if (left) this.stageMs[left.stage] = (this.stageMs[left.stage] ?? 0) + now - left.since;
    if (stage) this.#clocks.set(id, { stage, since: now });
    else this.#clocks.delete(id);
  }

  #waste(turns: number, costUsd: number): void {
    this.wasted.turns += turns;
    this.wasted.costUsd += costUsd;
  }
}
