import { GreenlitError } from '../../model/errors.ts';
import type { Reference } from '../draft.ts';
import { addNeed, findCycle, type Vertex } from './graph.ts';

/** The positions of the first and last task that an id stands for. They differ for a group. */
type Span = [first: number, last: number];

/** Adds the edges that the plan states, and refuses a plan whose statements cannot hold. */
export function addDeclaredNeeds(vertices: Vertex[], file: string): void {
  const spans = spansById(vertices, file);
  for (const vertex of vertices) {
    for (const reference of vertex.task.declared ?? []) {
      const spanOf = (id: string): Span => {
        const span = spans.get(id.toLowerCase());
        if (span) return span;
        const message = `Task ${vertex.task.id} depends on Task ${id}, which is not in the plan.`;
        const hint = `Correct or remove it. The plan's tasks are ${listIds(vertices)}.`;
        throw new GreenlitError('unknown-task', message, { hint, place: { file, line: reference.line } });
      };
      const ends = endsOf(reference, spans).flatMap(spanOf);
      for (const need of vertices.slice(Math.min(...ends), Math.max(...ends) + 1)) {
        addNeed(vertex, need, 'declared in the plan');
      }
    }
  }

  const cycle = findCycle(vertices)?.map((vertex) => vertex.task);
  if (!cycle) return;
  const names = [...cycle, cycle[0]!].map((task) => `Task ${task.id}`).join(' → ');
  throw new GreenlitError('dependency-cycle', `The dependencies form a cycle: ${names}.`, {
    hint: 'Remove one of these from its "Depends on:" line.',
    place: { file, line: cycle[0]!.declared?.[0]?.line },
  });
}

/** `1-3` is a range, unless the plan has a task of that name. */
function endsOf({ id, through }: Reference, spans: Map<string, Span>): string[] {
  if (through) return [id, through];
  return spans.has(id.toLowerCase()) ? [id] : id.split(/(?<=\d[a-z]?)-/i);
}

function spansById(vertices: Vertex[], file: string): Map<string, Span> {
  const spans = new Map<string, Span>();
  for (const [position, { task }] of vertices.entries()) {
    const earlier = spans.get(task.id.toLowerCase());
    if (earlier) {
      const message = `Task ${task.id} appears twice; the first is on line ${vertices[earlier[0]]!.task.line}.`;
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
  const ids = vertices.map((vertex) => vertex.task.id);
  return (ids.length > 20 ? [...ids.slice(0, 10), '…', ...ids.slice(-3)] : ids).join(', ');
}
