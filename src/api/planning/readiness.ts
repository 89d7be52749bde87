import { assignmentFor, requireInstalled } from '../../agents/assign.ts';
import { inspect, type Inspection } from '../check.ts';

/** Planning commits and tests nothing, so of all that a run needs it asks only for a commit and its own agents. */
export async function readiness(cwd: string, agent: string | undefined): Promise<Required<Inspection>> {
  const found = await inspect({ cwd, agent });
  const { repository, head, config, problems } = found;
  if (!repository || !head || !config) throw problems[0];
  const optional = (['explorer', 'researcher'] as const).filter((role) => config.roles[role] !== 'none');
  for (const role of ['planner' as const, ...optional]) {
    requireInstalled(config, { role, ...assignmentFor(config, role) }, repository.root);
  }
  return found as Required<Inspection>;
}
