import { check } from '../../api/check.ts';
import { EXIT } from '../../model/errors.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { fault, faultJson } from '../../terminal/wording/fault.ts';
import { planJson, reading, ready } from '../../terminal/wording/reading.ts';

export async function checkCommand(
  path: string | undefined,
  flags: { agent?: string; json?: boolean },
): Promise<number> {
  const checked = await check({ plan: path, agent: flags.agent });
  const { plan, problems, ...machine } = checked;
  if (flags.json) stdout.json({ ...(plan && planJson(plan)), ...machine, problems: problems.map(faultJson) }, 2);
  else stdout.print([...reading(checked), ...(problems.length === 0 ? ready(path, flags.agent) : [])]);
  stderr.print(problems.flatMap(fault));
  return problems.length === 0 ? EXIT.passed : EXIT.badInput;
}
