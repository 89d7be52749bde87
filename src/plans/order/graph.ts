import type { Need } from '../../model/plan.ts';
import type { DraftTask } from '../draft.ts';

/** A task with what its text shows about it. */
export interface Vertex extends DraftTask {
  verifiesOnly: boolean;
  manual?: string;
  commands: string[];
}

export interface Edge {
  need: Vertex;
  reason: string;
  queued?: boolean;
}

/** Sees each task once, in an order in which they could run, and says which of those that it has seen come first. */
export type Rule = (vertex: Vertex) => Edge[];

interface Entry {
  rank: number;
  bit: bigint;
  /** One bit for each task that it waits for, itself included. */
  above: bigint;
  /** The same without queued edges, which the planner may take away and so cannot stand in for a real one. */
  firmlyAbove: bigint;
}

/** Keeps only the edges that no others imply. Each task is added after all that it needs. */
export class Graph {
  readonly #entries = new Map<Vertex, Entry>();
  readonly #ends = new Set<Vertex>();
  readonly #firmEnds = new Set<Vertex>();

  /** Edges to the few tasks that imply all those so far. */
  toAll(reason: string, queued = false): Edge[] {
    return [...(queued ? this.#ends : this.#firmEnds)].map((need) => ({ need, reason, queued }));
  }

  /** `declared` edges are all kept. Of two edges to one task, the first real one gives the reason. */
  add(vertex: Vertex, declared: Edge[], implied: Edge[]): Need[] {
    const entryOf = ({ need }: Edge): Entry => this.#entries.get(need)!;
    const rank = this.#entries.size;
    const bit = 1n << BigInt(rank);
    const entry = { rank, bit, above: bit, firmlyAbove: bit };
    const keep = (edge: Edge): void => {
      entry.above |= entryOf(edge).above;
      this.#ends.delete(edge.need);
      if (edge.queued) return;
      entry.firmlyAbove |= entryOf(edge).firmlyAbove;
      this.#firmEnds.delete(edge.need);
    };
    declared.forEach(keep);
    const latestFirst = implied
      .filter(({ need }) => this.#entries.has(need))
      .toSorted((a, b) => Number(a.queued ?? 0) - Number(b.queued ?? 0) || entryOf(b).rank - entryOf(a).rank);
    const kept: Edge[] = [];
    for (const edge of latestFirst) {
      if ((edge.queued ? entry.above : entry.firmlyAbove) & entryOf(edge).bit) continue;
      keep(edge);
      kept.push(edge);
    }
    this.#entries.set(vertex, entry);
    this.#ends.add(vertex);
    this.#firmEnds.add(vertex);
    return [...declared, ...kept.toReversed()].map(({ need, reason, queued }) => ({
      id: need.id,
      reason,
      ...(queued && { queued }),
    }));
  }
}
