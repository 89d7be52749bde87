import { review } from '../../api/review.ts';
import { stdout } from '../../terminal/screen.ts';
import { reviewSummary } from '../../terminal/wording/lanes.ts';
import { conductWith, type Flags } from '../conduct.ts';

export async function reviewCommand(base: string | undefined, { json, budget, ...flags }: Flags): Promise<number> {
  const { status, exitCode } = await conductWith((hooks) => review({ ...flags, ...hooks, base, budgetUsd: budget }));
  if (status && json) stdout.json(status, 2);
  else if (status) stdout.print(reviewSummary(status));
  return exitCode;
}
