import type { DraftTask } from '../draft.ts';

export interface Vertex {
  task: DraftTask;
  /** Each with its reason. */
  needs: Map<Vertex, string>;
  dependents: Vertex[];
}

/** An edge keeps the first reason that is given for it. */
export function addNeed(vertex: Vertex, need: Vertex, reason: string): void {
  if (vertex.needs.has(need)) return;
  vertex.needs.set(need, reason);
  need.dependents.push(vertex);
}

/** The vertex, and all that wait for it by any path. */
export function waitingFor(vertex: Vertex): Set<Vertex> {
  const found = new Set([vertex]);
  for (const next of found) for (const dependent of next.dependents) found.add(dependent);
  return found;
}

/** The vertices of one cycle, each of which needs the next. Uses no recursion, since a chain may be thousands long. */
export function findCycle(vertices: Vertex[]): Vertex[] | undefined {
  const unmet = new Map(vertices.map((vertex) => [vertex, vertex.needs.size]));
  const free = vertices.filter((vertex) => vertex.needs.size === 0);
  for (const vertex of free) {
    unmet.delete(vertex);
    for (const dependent of vertex.dependents) {
      unmet.set(dependent, unmet.get(dependent)! - 1);
      if (unmet.get(dependent) === 0) free.push(dependent);
    }
  }
  const path = new Set<Vertex>();
  let [next] = unmet.keys();
  while (next && !path.has(next)) {
    path.add(next);
    next = [...next.needs.keys()].find((need) => unmet.has(need));
  }
  return next && [...path].slice([...path].indexOf(next));
}
