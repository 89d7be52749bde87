import type { Plan, Task } from '../../model/plan.ts';
import type { Draft, DraftTask } from '../draft.ts';
import { readCommands } from '../fields/commands.ts';
import { manualStepsOutsideTasks, readManual } from '../fields/manual.ts';
import { runsUnattended } from '../fields/unattended.ts';
import { verifiesOnly } from '../fields/verifies-only.ts';
import { addDeclaredNeeds } from './declared.ts';
import type { Vertex } from './graph.ts';
import { addPlanOrderNeeds, addSharedFileNeeds } from './implied.ts';

/** Strongest first. A rule adds no edge that would contradict those before it. */
const RULES: ((vertices: Vertex[], file: string) => void)[] = [addDeclaredNeeds, addSharedFileNeeds, addPlanOrderNeeds];

export function orderPlan({ validation, tasks, ...draft }: Draft, file: string): Plan {
  const vertices = tasks.map((task): Vertex => ({ task, needs: new Map(), dependents: [] }));
  for (const rule of RULES) rule(vertices, file);
  return {
    ...draft,
    tasks: vertices.map(({ task, needs }) => ({
      ...describe(task),
      needs: [...needs].map(([need, reason]) => ({ id: need.task.id, reason })),
    })),
    commands: validation.filter(runsUnattended),
    manualSteps: manualStepsOutsideTasks(draft.preamble),
    declaresOrder: tasks.some((task) => task.declared),
  };
}

function describe(draft: DraftTask): Omit<Task, 'needs'> {
  const { id, title, text, line, done, files, prose, form, phase } = draft;
  const { commands, written } = readCommands(draft);
  return {
    id,
    title,
    text,
    line,
    done,
    files,
    verifiesOnly: verifiesOnly(title, files, prose),
    ...readManual(draft, written),
    commands,
    checklist: form === 'line' ? (phase ?? '') : undefined,
  };
}
