import { GreenlitError } from '../../model/errors.ts';
import type { Reference } from '../draft.ts';
import { components } from './components.ts';
import type { Vertex } from './graph.ts';

/** The positions of the first and last task that an id stands for. They differ for a group. */
type Span = [first: number, last: number];

/** The tasks that a reference stands for, or the id in it that the plan does not have. */
export type Lookup = (reference: Reference) => Vertex[] | string;

export function lookupIn(vertices: Vertex[], file: string): Lookup {
  const spans = spansById(vertices, file);
  return (reference) => {
    const ids = endsOf(reference, spans);
    const unknown = ids.find((id) => !spans.has(id.toLowerCase()));
    if (unknown !== undefined) return unknown;
    const ends = ids.flatMap((id) => spans.get(id.toLowerCase())!);
    return vertices.slice(Math.min(...ends), Math.max(...ends) + 1);
  };
}

/** The needs that the plan declares. Refuses a plan whose declarations cannot hold. */
export function declaredNeeds(vertices: Vertex[], lookup: Lookup, file: string): Map<Vertex, Vertex[]> {
  const needsOf = (vertex: Vertex): Vertex[] =>
    (vertex.declared ?? []).flatMap((reference) => {
      const found = lookup(reference);
      if (typeof found !== 'string') return found;
      const message = `Task ${vertex.id} depends on Task ${found}, which is not in the plan.`;
      const hint = `Correct or remove it. The plan's tasks are ${listIds(vertices)}.`;
      throw new GreenlitError('unknown-task', message, { hint, place: { file, line: reference.line } });
    });
  const needs = new Map(vertices.map((vertex) => [vertex, [...new Set(needsOf(vertex))]]));

  const cycle = findCycle(vertices, (vertex) => needs.get(vertex)!);
  if (!cycle) return needs;
  const names = [...cycle, cycle[0]!].map(({ id }) => `Task ${id}`).join(' → ');
  throw new GreenlitError('dependency-cycle', `The dependencies form a cycle: ${names}.`, {
    hint: 'Remove one of these dependencies from the plan.',
    place: { file, line: cycle[0]!.declared?.[0]?.line },
  });
}

/** The vertices of one cycle, each of which needs the next. */
function findCycle(vertices: Vertex[], needsOf: (vertex: Vertex) => Vertex[]): Vertex[] | undefined {
  const knot = new Set(
    components(vertices, needsOf).find(([first, second]) => second ?? needsOf(first!).includes(first!)),
  );
  const path = new Set<Vertex>();
  let [next] = knot;
  while (next && !path.has(next)) {
    path.add(next);
    next = needsOf(next).find((need) => knot.has(need));
  }
  return next && [...path].slice([...path].indexOf(next));
}

/** `1-3` is a range, unless the plan has a task of that name. */
function endsOf({ id, through }: Reference, spans: Map<string, Span>): string[] {
  if (through) return [id, through];
  return spans.has(id.toLowerCase()) ? [id] : id.split(/(?<=\d[a-z]?)-/i);
}

function spansById(vertices: Vertex[], file: string): Map<string, Span> {
  const spans = new Map<string, Span>();
  for (const [position, task] of vertices.entries()) {
    const earlier = spans.get(task.id.toLowerCase());
    if (earlier) {
      const { line } = vertices[earlier[0]]!;
      const message = `Task ${task.id} appears twice${line ? `; the first is on line ${line}` : ''}.`;
      const hint = 'Give each task an id of its own.';
      throw new GreenlitError('duplicate-task', message, { hint, place: { file, line: task.line } });
    }
    for (const id of [task.id, ...task.groups].map((written) => written.toLowerCase())) {
      spans.set(id, [spans.get(id)?.[0] ?? position, position]);
    }
  }
  return spans;
}

function listIds(vertices: Vertex[]): string {
  const ids = vertices.map(({ id }) => id);
  return (ids.length > 20 ? [...ids.slice(0, 10), '…', ...ids.slice(-3)] : ids).join(', ');
}
