import type { Limits } from '../model/config.ts';
import { Pause } from '../model/errors.ts';
import type { Spend } from '../model/status.ts';

/** Throws a Pause when no new turn may start. */
export function keepBudget({ budgetUsd, budgetTokens }: Limits, spend: Spend): void {
  if (budgetUsd !== undefined && spend.costUsd >= budgetUsd) {
    throw new Pause(
      `The budget of $${budgetUsd} is spent: $${spend.costUsd.toFixed(2)} so far. Raise it with --budget.`,
    );
  }
  const tokens = spend.inputTokens + spend.outputTokens;
  if (budgetTokens !== undefined && tokens >= budgetTokens) {
    throw new Pause(`The budget of ${budgetTokens} tokens is spent: ${tokens} so far. Raise it with --budget-tokens.`);
  }
}

/** What the user must hear when a budget cannot see an agent's turns. */
export function blindSpot(
  { budgetUsd, budgetTokens }: Limits,
  agent: string,
  usage: Partial<Spend> | undefined,
): string | undefined {
  if (!usage && (budgetUsd ?? budgetTokens) !== undefined) {
    return `The agent "${agent}" reports no cost and no tokens, so no budget can count its turns. Have it report "usage": with tokens alone, --budget-tokens limits it.`;
  }
  if (budgetUsd === undefined || budgetTokens !== undefined || usage?.costUsd !== undefined) return undefined;
  return `The agent "${agent}" reports no cost, so the budget of $${budgetUsd} does not count its turns. Limit them with --budget-tokens.`;
}
