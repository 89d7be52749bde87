import { relative } from 'node:path';
import { plan, type PlanOptions } from '../../api/planning/index.ts';
import { EXIT } from '../../model/errors.ts';
import { terminalPerson } from '../../terminal/ask.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { plannedLines, progress } from '../../terminal/wording/planning.ts';
import { onInterruption } from '../interruption.ts';

type Flags = Pick<PlanOptions, 'out' | 'agent' | 'budgetTokens'> & { budget?: number; json?: boolean };

export async function planCommand(words: string[], { json, budget, ...flags }: Flags): Promise<number> {
  const interruption = onInterruption();
  const { signal } = interruption;
  const planned = await plan({
    ...flags,
    goal: words.join(' '),
    budgetUsd: budget,
    signal,
    person: terminalPerson(signal),
    onStop: () => interruption.abort(),
    onEvent: (event, record) => stderr.print(progress(event, record)),
  });
  if (json) stdout.json(planned, 2);
  else stdout.print(plannedLines(planned, (path) => relative('.', path)));
  if (planned.state === 'paused') return signal.aborted ? EXIT.interrupted : EXIT.paused;
  return planned.state === 'written' ? EXIT.passed : EXIT.failed;
}
