import type { Commands } from '../gates/commands.ts';
import type { Config } from '../model/config.ts';
import type { Plan, Unit } from '../model/plan.ts';
import type { RunInput } from '../model/run-input.ts';
import type { RootFiles } from './root-files.ts';

export interface Selection {
  only: string[];
  skip: string[];
}

/** What a journal is tied to. When the user changes any of it, a new journal starts from the old one's progress. */
export interface Pin {
  plan: Plan;
  units: Unit[];
  config: Config;
  selection: Selection;
  rootFiles: RootFiles;
  commands: Commands;
  input: RunInput;
}

/** Jobs, budgets and `notify` decide nothing, so they change without a new journal. */
const essence = ({
  jobs: _jobs,
  notify: _notify,
  limits: { budgetUsd: _usd, budgetTokens: _tokens, ...limits },
  ...rest
}: Config): unknown => [rest, limits];

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const sameConfig = (a: Config, b: Config): boolean => same(essence(a), essence(b));
