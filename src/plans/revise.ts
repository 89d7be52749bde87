import type { Unit } from '../model/plan.ts';
import type { PlannerReport } from '../model/reports.ts';
import type { Reordering } from '../model/steps.ts';

/** The graph as a planner would have it. Only queued edges can go, and an edge that makes a cycle is left out. */
export function reviseOrder(units: Unit[], order: PlannerReport['order']): Reordering[] {
  const unitOf = new Map(units.flatMap((unit) => unit.members.map((id) => [id, unit.id])));
  const advice = new Map<string, { id: string; reason: string }[]>();
  for (const { task, needs } of order) {
    const id = unitOf.get(task);
    // A list with an id that means nothing is missing a need, so it cannot stand in for the queue.
    if (id === undefined || needs.some((need) => !unitOf.has(need.id))) continue;
    advice.set(id, [...(advice.get(id) ?? []), ...needs.map((need) => ({ ...need, id: unitOf.get(need.id)! }))]);
  }

  const graph = new Map<string, Set<string>>();
  const dropped = new Map<string, Set<string>>();
  for (const { id, needs } of units) {
    const queued = needs.filter((need) => need.queued).map((need) => need.id);
    // The rules leave out edges that others imply, so what a predecessor no longer waits for, this task must.
    const implied = needs.flatMap((need) => [...(dropped.get(need.id) ?? [])]);
    const freed = advice.has(id) && queued.length > 0;
    if (freed) dropped.set(id, new Set([...queued, ...implied]));
    const firm = needs.filter((need) => !need.queued).map((need) => need.id);
    graph.set(id, new Set(freed ? firm : [...firm, ...queued, ...implied]));
  }
  for (const [id, needs] of advice) {
    for (const need of needs) if (!reaches(graph, need.id, id)) graph.get(id)!.add(need.id);
  }

  return units.flatMap(({ id, needs: before }) => {
    const needs = graph.get(id)!;
    if (needs.size === before.length && before.every((need) => needs.has(need.id))) return [];
    const reasons = advice.get(id)?.map((need) => `${need.id}: ${need.reason}`);
    const reason = reasons
      ? `The planner says: ${reasons.join('; ') || 'it can start at once'}`
      : 'It keeps its place in the plan.';
    return [{ task: id, needs: [...needs], reason }];
  });
}

function reaches(graph: Map<string, Set<string>>, from: string, to: string): boolean {
  const seen = new Set([from]);
  for (const id of seen) for (const need of graph.get(id) ?? []) seen.add(need);
  return seen.has(to);
}
