import { resolve } from 'node:path';
import { assignmentFor } from '../agents/assign.ts';
import type { Config } from '../model/config.ts';
import type { Contract } from '../model/contract.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Plan } from '../model/plan.ts';
import { loadContract } from '../plans/contract/index.ts';

/** The user's contract, if the run is to have one. Without one, the contract profile needs a planner. */
export async function suppliedContract(
  flag: string | undefined,
  { config, plan, root, cwd }: { config: Config; plan: Plan; root: string; cwd: string },
): Promise<Contract | undefined> {
  const { profile } = config;
  if (profile !== 'contract') {
    if (flag === undefined) return undefined;
    throw new GreenlitError('usage', `The profile "${profile}" takes no contract.`, {
      hint: 'Leave out --profile or --contract.',
    });
  }
  const file = flag ?? config.contract;
  if (file !== undefined) return loadContract(resolve(flag === undefined ? root : cwd, file), file, plan);
  assignmentFor(config, 'planner');
  return undefined;
}
