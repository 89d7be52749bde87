import { addNeed, type Vertex } from './graph.ts';

/** Tasks in plan order, which a later one can wait for with an edge to only the few that imply the rest. */
export class Queue {
  readonly #members: Vertex[] = [];
  /** The members that no other is known to wait for. */
  readonly #ends = new Set<Vertex>();

  /** Makes `vertex` wait for every member but those in `behind`, which wait for it. */
  holdBack(vertex: Vertex, behind: Set<Vertex>, reason: string): void {
    const ends = [...this.#ends];
    for (const earlier of ends.some((end) => behind.has(end)) ? this.#members : ends) {
      if (!behind.has(earlier) && canWait(vertex, earlier)) addNeed(vertex, earlier, reason);
    }
  }

  add(vertex: Vertex): void {
    for (const need of vertex.needs.keys()) if (canWait(vertex, need)) this.#ends.delete(need);
    this.#members.push(vertex);
    if (!vertex.dependents.some((end) => this.#ends.has(end) && canWait(end, vertex))) this.#ends.add(vertex);
  }
}

/** A task that is done holds nothing back, so it cannot stand in for one that is not. */
function canWait(vertex: Vertex, need: Vertex): boolean {
  return !vertex.task.done || need.task.done;
}
