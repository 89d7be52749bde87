import { check } from '../../api/check.ts';
import { EXIT } from '../../model/errors.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { fault, faultJson } from '../../terminal/wording/fault.ts';
import { mermaid } from '../../terminal/wording/mermaid.ts';
import { planJson, reading, ready } from '../../terminal/wording/reading.ts';
import { pipedPlan } from '../plan-path.ts';

const DEFAULT_WIDTH = 80;
const MIN_WIDTH = 50;

export async function checkCommand(
  path: string | undefined,
  flags: { agent?: string; contract?: string; json?: boolean; mermaid?: boolean },
): Promise<number> {
  const checked = await check({
    plan: path,
    planText: await pipedPlan(path),
    agent: flags.agent,
    contract: flags.contract,
  });
  const { plan, problems, staffing, ...machine } = checked;
  const width = Math.max(MIN_WIDTH, process.stdout.columns || DEFAULT_WIDTH);
  if (flags.json)
    stdout.json({ ...(plan && planJson(plan, staffing)), ...machine, problems: problems.map(faultJson) }, 2);
  else if (flags.mermaid) stdout.print(plan ? mermaid(plan) : []);
  else stdout.print([...reading(checked, width), ...(problems.length === 0 ? ready(path, flags) : [])]);
  stderr.print(problems.flatMap(fault));
  return problems.length === 0 ? EXIT.passed : EXIT.badInput;
}
