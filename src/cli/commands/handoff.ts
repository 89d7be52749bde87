import { handoff } from '../../api/handoff.ts';
import { stdout } from '../../terminal/screen.ts';
import { handoffSteps } from '../../terminal/wording/lanes.ts';

export async function handoffCommand(
  plan: string,
  { json, ...options }: { split: number; out?: string; json?: boolean },
): Promise<void> {
  const parts = await handoff({ plan, ...options });
  if (json) stdout.json(parts, 2);
  else stdout.print(handoffSteps(parts));
}
