import type { Task } from '../../model/plan.ts';
import type { DraftTask } from '../draft.ts';
import { addDeclaredNeeds } from './declared.ts';
import type { Vertex } from './graph.ts';
import { addPlanOrderNeeds, addSharedFileNeeds } from './implied.ts';

/** Strongest first. A rule adds no edge that would contradict those before it. */
const RULES: ((vertices: Vertex[], file: string) => void)[] = [addDeclaredNeeds, addSharedFileNeeds, addPlanOrderNeeds];

export function orderTasks(drafts: DraftTask[], file: string): Task[] {
  const vertices = drafts.map((task): Vertex => ({ task, needs: new Map(), dependents: [] }));
  for (const rule of RULES) rule(vertices, file);
  return vertices.map(({ task: { declared: _declared, groups: _groups, ...task }, needs }) => ({
    ...task,
    needs: [...needs].map(([need, reason]) => ({ id: need.task.id, reason })),
  }));
}
