import { join } from 'node:path';
import { replaceFile } from '../../git/replace-file.ts';
import { type Contract, CONTRACT_FILE, type ContractReport } from '../../model/contract.ts';
import type { Task } from '../../model/plan.ts';
import type { StepCall, StepInput, StepResult } from '../../model/steps.ts';
import { needsCoder } from '../../plans/contract/index.ts';
import { writeContract } from '../../plans/contract/write.ts';
import type { StepContext } from '../context.ts';
import { draftContract } from './draft.ts';

/** What the planner wrote, with the titles that its task ids stood for then. */
interface Written {
  report: ContractReport;
  titles: [id: string, title: string][];
}

const WRITTEN = 'contract/written';
const IN_FORCE = 'contract/in-force';

/** With units' ids in place of tasks'. */
export const contractInForce = ({ config, ledger }: StepContext): Contract | undefined =>
  config.profile === 'contract' ? ledger.recall<Contract>(IN_FORCE) : undefined;

export async function freezeContract(
  context: StepContext,
  { tasks }: StepInput<'contract'>,
  call: StepCall,
): Promise<StepResult<'contract'>> {
  const { ledger, unitOf } = context;
  const contract = context.suppliedContract ?? (await written(context, tasks, call));
  const coders = contract.coders.map((coder) => ({ ...coder, task: unitOf.get(coder.task)! }));
  const touchpoints = contract.touchpoints.map((each) => ({ ...each, tasks: each.tasks.map((id) => unitOf.get(id)!) }));
  const path = join(context.folder, CONTRACT_FILE);
  replaceFile(path, contract.text);
  const event = { type: 'notice', message: `The contract is frozen, at ${path}` } as const;
  ledger.remember(IN_FORCE, { text: contract.text, coders, touchpoints }, event);
  return { touchpoints };
}

/** The planner is asked only about tasks that the contract does not cover yet. */
async function written(context: StepContext, ids: string[], call: StepCall): Promise<Contract> {
  const { ledger, plan } = context;
  const titles = new Map(plan.tasks.map(({ id, title }) => [id, title]));
  const asText = (report: ContractReport): string => writeContract(report, (id) => titles.get(id)!);
  const known = ledger.recall<Written>(WRITTEN);
  let report = known ? renumbered(known, plan.tasks) : joined();
  const covered = new Set(report.coders.map(({ task }) => context.unitOf.get(task)));
  const units = ids.map((id) => context.tasks.get(id)!).filter((unit) => needsCoder(unit) && !covered.has(unit.id));
  if (units.length > 0) report = joined(report, await draftContract(context, units, known && asText(report), call));
  ledger.remember(WRITTEN, { report, titles: [...titles] } satisfies Written);
  return { text: asText(report), coders: report.coders, touchpoints: report.touchpoints };
}

const joined = (...reports: ContractReport[]): ContractReport => ({
  types: reports.flatMap(({ types }) => types),
  naming: reports.flatMap(({ naming }) => naming),
  invariants: reports.flatMap(({ invariants }) => invariants),
  references: reports.flatMap(({ references }) => references),
  coders: reports.flatMap(({ coders }) => coders),
  touchpoints: reports.flatMap(({ touchpoints }) => touchpoints),
});

/** Ids shift when a task is inserted, so a task is known by its title. The parts of one that is gone are dropped. */
function renumbered({ report, titles }: Written, tasks: Task[]): ContractReport {
  const sameTitle = new Map<string, string[]>();
  for (const { id, title } of tasks) sameTitle.set(title, [...(sameTitle.get(title) ?? []), id]);
  const now = new Map(titles.map(([id, title]) => [id, sameTitle.get(title)?.shift()]));
  return {
    ...report,
    coders: report.coders.filter(({ task }) => now.get(task)).map((each) => ({ ...each, task: now.get(each.task)! })),
    touchpoints: report.touchpoints
      .filter((each) => each.tasks.every((id) => now.get(id)))
      .map((each) => ({ ...each, tasks: each.tasks.map((id) => now.get(id)!) })),
  };
}
