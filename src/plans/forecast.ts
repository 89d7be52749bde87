import type { Plan, Unit } from '../model/plan.ts';
import { components } from './order/components.ts';
import { formUnits, isOpen } from './units.ts';

/** RED and GREEN. */
const WRITER_TURNS = 2;

/** The turns that the profile and the settings add to a unit's writing. */
export interface Staffing {
  reviews: number;
  preFlightsDependents: boolean;
}

const USUAL: Staffing = { reviews: 2, preFlightsDependents: false };

export interface Forecast {
  /** The units that a run would write, each after its needs, with only its needs among them. */
  units: Unit[];
  /** For each unit, the length of the longest chain that ends in it. */
  steps: Map<string, number>;
  longestChain: string[];
  reviewsPerUnit: number;
  /** If nothing is sent back. */
  turns: { units: number; preFlight: number; integration: number; planner: number; total: number };
}

/** What a run of this plan would do. */
export function forecast(plan: Plan, { reviews, preFlightsDependents }: Staffing = USUAL): Forecast {
  const open = new Map(
    formUnits(plan.tasks)
      .filter(isOpen)
      .map((unit) => [unit.id, unit]),
  );
  const dependents = [...open.values()].filter(({ needs }) => needs.length > 0).length;
  for (const unit of open.values()) unit.needs = unit.needs.filter(({ id }) => open.has(id));
  const units = components([...open.values()], ({ needs }) => needs.map(({ id }) => open.get(id)!)).flat();

  const steps = new Map<string, number>();
  const deepest = (among: { id: string }[]): string | undefined =>
    among.toSorted((a, b) => steps.get(b.id)! - steps.get(a.id)!)[0]?.id;
  for (const { id, needs } of units) steps.set(id, 1 + Math.max(0, ...needs.map((need) => steps.get(need.id)!)));
  const chain: string[] = [];
  for (let id = deepest(units); id !== undefined; id = deepest(open.get(id)!.needs)) chain.push(id);

  const turns = {
    units: units.length * (WRITER_TURNS + reviews),
    preFlight: preFlightsDependents ? dependents : 0,
    integration: Number(units.length > 0),
    planner: Number(!plan.declaresOrder && units.length > 1),
  };
  const total = turns.units + turns.preFlight + turns.integration + turns.planner;
  return { units, steps, longestChain: chain.toReversed(), reviewsPerUnit: reviews, turns: { ...turns, total } };
}
