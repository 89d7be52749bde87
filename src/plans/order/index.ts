import type { Need, Plan, Task } from '../../model/plan.ts';
import type { Draft, DraftTask } from '../draft.ts';
import { isValidation, readCommands } from '../fields/commands.ts';
import { manualStepsOutsideTasks, readManual } from '../fields/manual.ts';
import { verifiesOnly } from '../fields/verifies-only.ts';
import { components } from './components.ts';
import { declaredNeeds, type Lookup, lookupIn } from './declared.ts';
import { findPassers } from './failing-tests.ts';
import { type Edge, Graph, type Rule, type Vertex } from './graph.ts';
import { mentions } from './mentions.ts';
import { firstAndLast, phases, queue } from './position.ts';
import { sharedFiles } from './shared-files.ts';
import { uses } from './uses.ts';

export function orderPlan(
  { dialect, title, preamble, notes, validation, tasks }: Omit<Draft, 'ticks'>,
  file: string,
): Plan {
  const vertices = tasks.map(describe);
  const lookup = lookupIn(vertices, file);
  const declared = declaredNeeds(vertices, lookup, file);
  const needs = findNeeds(vertices, declared, lookup);
  const passers = findPassers(vertices, declared);
  const taskOf = (vertex: (typeof vertices)[number]): Task => ({
    id: vertex.id,
    title: vertex.title,
    text: vertex.text,
    line: vertex.line,
    done: vertex.done,
    files: vertex.files,
    needs: needs.get(vertex)!,
    verifiesOnly: vertex.verifiesOnly,
    manual: vertex.setAside ?? vertex.manual,
    manualSteps: vertex.manualSteps,
    commands: vertex.commands,
    passedBy: passers.get(vertex)?.map(({ id }) => id),
    checklist: vertex.form === 'line' ? (vertex.phase ?? '') : undefined,
  });
  const left = validation.filter((command) => !isValidation(command));
  return {
    dialect,
    title,
    preamble,
    tasks: vertices.map(taskOf),
    notes: [
      ...notes,
      ...left.map((command) => `Not run, as it may not end, pass or leave the files alone: ${command}`),
    ],
    commands: validation.filter((command) => !left.includes(command)),
    manualSteps: manualStepsOutsideTasks(preamble),
    declaresOrder: tasks.some((task) => task.declared ?? task.parallel),
  };
}

function describe(task: DraftTask): Vertex & Pick<Task, 'manualSteps'> {
  const { commands, written } = readCommands(task);
  const checks = verifiesOnly(task.title, task.files, task.prose);
  return { ...task, ...readManual(task, written), commands, verifiesOnly: checks };
}

function findNeeds(vertices: Vertex[], declared: Map<Vertex, Vertex[]>, lookup: Lookup): Map<Vertex, Need[]> {
  const graph = new Graph();
  const stated: Rule = (vertex) =>
    (vertex.stated ?? [])
      .map(lookup)
      .flatMap((found) => (typeof found === 'string' ? [] : edgesTo(found, 'stated in the plan')));
  const order = runnableOrder(vertices, declared, [stated, sharedFiles()]);
  // The most telling reason comes first.
  const rules = [
    stated,
    sharedFiles(),
    mentions(lookup),
    uses(),
    firstAndLast(graph),
    phases(graph, vertices),
    queue(graph),
  ];
  const needsOf = (vertex: Vertex): Need[] =>
    graph.add(
      vertex,
      edgesTo(declared.get(vertex)!, 'declared in the plan'),
      rules.flatMap((rule) => rule(vertex)),
    );
  return new Map(order.map((vertex) => [vertex, needsOf(vertex)]));
}

const edgesTo = (needs: Vertex[], reason: string): Edge[] => needs.map((need) => ({ need, reason }));

/** Plan order, but for a task that an earlier one needs. The rules have their say unless it contradicts a declaration. */
function runnableOrder(vertices: Vertex[], declared: Map<Vertex, Vertex[]>, rules: Rule[]): Vertex[] {
  const positions = new Map(vertices.map((vertex, position) => [vertex, position]));
  const inPlanOrder = (some: Vertex[]): Vertex[] => some.toSorted((a, b) => positions.get(a)! - positions.get(b)!);
  const implied = new Map(
    vertices.map((vertex) => [vertex, rules.flatMap((rule) => rule(vertex)).map(({ need }) => need)]),
  );
  return components(vertices, (vertex) => inPlanOrder([...declared.get(vertex)!, ...implied.get(vertex)!])).flatMap(
    (knot) => {
      const inside = new Set(knot);
      return components(inPlanOrder(knot), (vertex) => declared.get(vertex)!.filter((need) => inside.has(need))).flat();
    },
  );
}
