import { GreenlitError } from '../../model/errors.ts';
import type { Holdings } from '../../model/lanes.ts';
import type { Plan, Unit } from '../../model/plan.ts';
import { some } from '../dialects/reading.ts';
import { formUnits, isOpen } from '../units.ts';
import { cutIntoLanes, type Piece } from './cut.ts';
import type { LaneFile } from './lane-file.ts';
import { tablesNamedIn } from './tables.ts';

type UnitPiece = Piece & Holdings & { unit: Unit };

export interface Split {
  groundwork: LaneFile | undefined;
  lanes: LaneFile[];
  joining: LaneFile | undefined;
}

/** Cuts the open part of a plan. `source` is the plan's path, which the parts tick. */
export function splitPlan(plan: Plan, source: string, count: number): Split {
  const pieces = formUnits(plan.tasks).filter(isOpen).map(pieceOf);
  const cut = cutIntoLanes(pieces, count);
  if ('most' in cut) throw cannotCut(pieces, count, cut.most);
  const tasks = new Map(plan.tasks.map((task) => [task.id, task]));

  const part = (name: string, own: UnitPiece[], beside: UnitPiece[], earlier: UnitPiece[]): LaneFile => {
    const inside = new Set(own.map(({ id }) => id));
    return {
      greenlitLane: name,
      title: `${plan.title} (${name})`,
      source,
      prefix: `[${name}]`,
      owned: holdingsOf(own),
      forbidden: holdingsOf(beside),
      // A task that only verifies may leave no commit.
      after: earlier.flatMap(({ unit }) => (unit.verifiesOnly ? [] : unit.members)),
      preamble: plan.preamble,
      commands: plan.commands,
      tasks: own.flatMap(({ unit }) =>
        unit.members.map((id) => {
          const { title, text, files, commands, manualSteps, verifiesOnly } = tasks.get(id)!;
          const leads = id === unit.id;
          const needs = unit.needs.filter((need) => leads && inside.has(need.id));
          const order = {
            needs: needs.map((need) => ({ id: need.id, reason: need.reason })),
            landsWith: leads ? unit.members.slice(1) : [],
          };
          return { id, title, text, ...order, files, commands, manualSteps, verifiesOnly };
        }),
      ),
    };
  };
  const { groundwork, lanes, joining } = cut;
  return {
    groundwork: groundwork.length > 0 ? part('groundwork', groundwork, [], []) : undefined,
    lanes: lanes.map((lane, at) => part(`lane-${at + 1}`, lane, lanes.toSpliced(at, 1).flat(), groundwork)),
    joining: joining.length > 0 ? part('joining', joining, [], [...groundwork, ...lanes.flat()]) : undefined,
  };
}

/** Units whose folders or globs overlap already need each other. */
function pieceOf(unit: Unit): UnitPiece {
  const files = unit.files.filter(({ action }) => action !== 'read').map(({ path }) => path);
  const tables = tablesNamedIn(`${unit.title}\n${unit.text}`);
  const holds = [...files, ...tables.map((table) => `the table ${table}`)];
  return { id: unit.id, needs: unit.needs.map(({ id }) => id), holds, files, tables, unit };
}

const holdingsOf = (pieces: UnitPiece[]): Holdings => ({
  files: [...new Set(pieces.flatMap(({ files }) => files))].sort(),
  tables: [...new Set(pieces.flatMap(({ tables }) => tables))].sort(),
});

function cannotCut(pieces: UnitPiece[], count: number, most: number): GreenlitError {
  const open = new Set(pieces.map(({ id }) => id));
  const ties = [
    ...pieces.flatMap(({ unit }) => [
      ...(unit.members.length > 1 ? [`tasks ${unit.members.join(', ')} land as one unit`] : []),
      ...unit.needs.filter(({ id }) => open.has(id)).map(({ id, reason }) => `${unit.id} needs ${id} (${reason})`),
    ]),
    ...holdingsOf(pieces).tables.flatMap((table) => {
      const ids = pieces.filter(({ tables }) => tables.includes(table)).map(({ id }) => id);
      return ids.length > 1 ? [`tasks ${ids.join(', ')} share the table ${table}`] : [];
    }),
  ];
  const units = `It has ${pieces.length} open ${pieces.length === 1 ? 'unit' : 'units'}`;
  const why = ties.length > 0 ? `${units}, and ${some(ties)}.` : `${units}.`;
  const hint =
    most > 1
      ? `Use --split ${most}.`
      : 'Run it whole. Or, where a task does not need the one before it, say so with a "Depends on:" line.';
  return new GreenlitError('cannot-split', `The plan cannot be cut into ${count} lanes. ${why}`, { hint });
}
