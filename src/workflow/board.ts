import { isFinished, type RunInput, type Settlement } from '../model/run-input.ts';
import type { Reordering } from '../model/steps.ts';
import { type Change, findingKey, type OpenFinding } from '../model/work.ts';

interface Entry {
  id: string;
  needs: Entry[];
  dependents: Entry[];
  /** The length of the longest chain that starts here. */
  chain: number;
  /** Its latest work that passed the mechanical gates. */
  green?: Change | undefined;
  settled?: Settlement | undefined;
  watchers: (() => void)[];
}

/** What a task would be built on now: the branch's tip, then unlanded work in an order that respects the graph. */
export interface Basis {
  onto: string;
  changes: Change[];
}

const isMet = ({ settled }: Entry): boolean => isFinished(settled);

/** The state of the task graph, and a way to wait for it to change. */
export class Board {
  tip: string;
  readonly #entries = new Map<string, Entry>();
  /** Predecessors first. */
  #ordered: Entry[] = [];
  readonly #findings = new Map<string, OpenFinding>();
  readonly #unsettled = new Set<Entry>();
  /** Unsettled and not green. */
  readonly #unwritten = new Set<Entry>();
  readonly #active = new Set<string>();
  readonly #whole: Pick<Entry, 'watchers'> = { watchers: [] };

  constructor({ tip, tasks, findings }: RunInput) {
    this.tip = tip;
    for (const { id, settled } of tasks) {
      this.#entries.set(id, { id, needs: [], dependents: [], chain: 1, settled, watchers: [] });
    }
    for (const task of tasks) {
      const entry = this.#entry(task.id);
      entry.needs = task.needs.map((id) => this.#entry(id));
      if (!entry.settled) for (const set of [this.#unsettled, this.#unwritten]) set.add(entry);
    }
    this.#link();
    this.addFindings(findings);
  }

  get allSettled(): boolean {
    return this.#unsettled.size === 0;
  }

  get allWritten(): boolean {
    return this.#unwritten.size === 0;
  }

  chain(id: string): number {
    return this.#entries.get(id)?.chain ?? 1;
  }

  setActive(id: string): void {
    if (!this.#entries.get(id)?.settled) this.#active.add(id);
  }

  /** Units that have begun and not ended. */
  active(): string[] {
    return [...this.#active];
  }

  settlementOf(id: string): Settlement | undefined {
    return this.#entries.get(id)?.settled;
  }

  needsOf(id: string): string[] {
    return this.#needs(id).map((need) => need.id);
  }

  /** Gives these tasks new needs. If that would make a cycle, nothing changes and the result is false. */
  reorder(changes: Reordering[]): boolean {
    const before = new Map(changes.map(({ task }) => [this.#entry(task), this.#needs(task)]));
    for (const { task, needs } of changes) this.#entry(task).needs = needs.map((id) => this.#entry(id));
    if (!this.#link()) {
      for (const [entry, needs] of before) entry.needs = needs;
      this.#link();
      return false;
    }
    for (const entry of before.keys()) for (const wake of entry.watchers.splice(0)) wake();
    return true;
  }

  setGreen(id: string, change: Change | undefined): void {
    const entry = this.#entries.get(id);
    if (!entry || entry.settled) return;
    entry.green = change;
    if (change) this.#unwritten.delete(entry);
    else this.#unwritten.add(entry);
    this.#announce(entry);
  }

  settle(id: string, settlement: Settlement): void {
    if (settlement.state === 'landed') this.tip = settlement.change.head;
    const entry = this.#entries.get(id);
    if (!entry) return;
    entry.settled = settlement;
    this.#active.delete(id);
    entry.green = undefined;
    this.#unsettled.delete(entry);
    this.#unwritten.delete(entry);
    this.#announce(entry);
  }

  /** A direct predecessor that will never land. */
  lostNeed(id: string): { id: string; settled: Settlement } | undefined {
    const lost = this.#needs(id).find((need) => need.settled && !isMet(need));
    return lost && { id: lost.id, settled: lost.settled! };
  }

  needsLanded(id: string): boolean {
    return this.#needs(id).every(isMet);
  }

  /** Undefined while a predecessor is not green, or the unlanded ones form a chain longer than `maxDepth`. */
  basis(id: string, maxDepth: number): Basis | undefined {
    const depths = new Map<Entry, number>();
    const deepest = (needs: Entry[]): number => {
      let most = 0;
      for (const need of needs) {
        if (isMet(need)) continue;
        if (!need.green) return Infinity;
        // Set after its own predecessors, so the map's order respects the graph.
        if (!depths.has(need)) depths.set(need, 1 + deepest(need.needs));
        most = Math.max(most, depths.get(need)!);
      }
      return most;
    };
    if (deepest(this.#needs(id)) > maxDepth) return undefined;
    return { onto: this.tip, changes: [...depths.keys()].map((entry) => entry.green!) };
  }

  /** The branch as it will be if every green task lands. */
  outlook(): Basis & { tasks: string[] } {
    const held = this.#ordered.filter((entry) => entry.green ?? entry.settled?.state === 'landed');
    return { onto: this.tip, changes: held.flatMap((entry) => entry.green ?? []), tasks: held.map(({ id }) => id) };
  }

  /** The unlanded work that has passed its gates, predecessors first. */
  greens(): { task: string; change: Change }[] {
    return this.#ordered.flatMap(({ id, green }) => (green ? [{ task: id, change: green }] : []));
  }

  changesOfNeeds(id: string): { id: string; change: Change }[] {
    return this.#needs(id).flatMap((need) => {
      const change = need.settled?.state === 'landed' ? need.settled.change : need.green;
      return change ? [{ id: need.id, change }] : [];
    });
  }

  addFindings(findings: OpenFinding[]): void {
    for (const finding of findings) this.#findings.set(findingKey(finding), finding);
  }

  findingsOf(tasks: string[]): OpenFinding[] {
    const wanted = new Set(tasks);
    return [...this.#findings.values()].filter((finding) => wanted.has(finding.task));
  }

  /** Resolves when work that this task stands on changes. For an id outside the plan: when any task changes. */
  changed(id: string): Promise<void> {
    return new Promise((resolve) => (this.#entries.get(id) ?? this.#whole).watchers.push(resolve));
  }

  async until(id: string, holds: () => boolean): Promise<void> {
    while (!holds()) await this.changed(id);
  }

  /** Derives all that follows from the needs. False when they have a cycle. */
  #link(): boolean {
    const entries = [...this.#entries.values()];
    for (const entry of entries) entry.dependents = [];
    for (const entry of entries) for (const need of entry.needs) need.dependents.push(entry);
    this.#ordered = predecessorsFirst(entries);
    for (const entry of this.#ordered.toReversed()) {
      entry.dependents.sort((a, b) => b.chain - a.chain);
      entry.chain = 1 + (entry.dependents[0]?.chain ?? 0);
    }
    return this.#ordered.length === entries.length;
  }

  // News travels only through green tasks, so its cost follows the work in flight and not the plan's size.
  #announce(source: Entry): void {
    const told = new Set(source.dependents);
    for (const entry of told) if (entry.green) for (const next of entry.dependents) told.add(next);
    for (const { watchers } of [...told, this.#whole]) for (const wake of watchers.splice(0)) wake();
  }

  #entry(id: string): Entry {
    return this.#entries.get(id)!;
  }

  #needs(id: string): Entry[] {
    return this.#entries.get(id)?.needs ?? [];
  }
}

function predecessorsFirst(entries: Entry[]): Entry[] {
  const unmet = new Map(entries.map((entry) => [entry, entry.needs.length]));
  const ordered = entries.filter((entry) => entry.needs.length === 0);
  for (const entry of ordered) {
    for (const dependent of entry.dependents) {
      unmet.set(dependent, unmet.get(dependent)! - 1);
      if (unmet.get(dependent) === 0) ordered.push(dependent);
    }
  }
  return ordered;
}
