import { type Vertex, waitingFor } from './graph.ts';
import { Queue } from './queue.ts';

/** Tasks that write the same file keep plan order. */
export function addSharedFileNeeds(vertices: Vertex[]): void {
  const writers = new Map<string, Queue>();
  const behind = earlierDependents(vertices);
  for (const vertex of vertices) {
    const waiting = behind(vertex);
    for (const { path } of vertex.task.files.filter((file) => file.action !== 'read')) {
      const queue = writers.get(path) ?? new Queue();
      writers.set(path, queue);
      queue.holdBack(vertex, waiting, `both write ${path}`);
      queue.add(vertex);
    }
  }
}

/** A task that declares nothing waits for all those before it. */
export function addPlanOrderNeeds(vertices: Vertex[]): void {
  const queue = new Queue();
  const behind = earlierDependents(vertices);
  for (const vertex of vertices) {
    if (!vertex.task.declared)
      queue.holdBack(vertex, behind(vertex), 'comes earlier, and no dependencies are declared');
    queue.add(vertex);
  }
}

/** An earlier task can wait for a later one only through an edge that points forward, so most plans need no search. */
function earlierDependents(vertices: Vertex[]): (vertex: Vertex) => Set<Vertex> {
  const positions = new Map(vertices.map((vertex, position) => [vertex, position]));
  const spanned = new Set<Vertex>();
  let furthest = -1;
  for (const [position, vertex] of vertices.entries()) {
    if (furthest >= position) spanned.add(vertex);
    for (const need of vertex.needs.keys()) furthest = Math.max(furthest, positions.get(need)!);
  }
  return (vertex) => (spanned.has(vertex) ? waitingFor(vertex) : new Set());
}
