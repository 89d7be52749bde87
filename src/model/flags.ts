/** What the user gave a `run` command that overrides the configuration, and must be given again to carry on alike. */
export interface RunFlags {
  jobs?: number;
  profile?: string;
  contract?: string;
  agent?: string;
  budgetUsd?: number;
  budgetTokens?: number;
  /** Let the tests that fail at the start go on failing. */
  acceptFailures?: boolean;
  only?: string[];
  skip?: string[];
}

const NAMES: Record<keyof RunFlags, string> = {
  jobs: '--jobs',
  profile: '--profile',
  contract: '--contract',
  agent: '--agent',
  budgetUsd: '--budget',
  budgetTokens: '--budget-tokens',
  acceptFailures: '--accept-failures',
  only: '--only',
  skip: '--skip',
};

/** As they are typed on the command line. */
export function flagWords(flags: RunFlags): string[] {
  return Object.entries(NAMES).flatMap(([key, name]) => {
    const value = flags[key as keyof RunFlags];
    if (value === undefined || value === false || String(value) === '') return [];
    return value === true ? [name] : [name, String(value)];
  });
}
