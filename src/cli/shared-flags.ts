import type { Command } from 'commander';
import { dollars, wholeNumber } from './values.ts';

export const AGENT_FLAG = [
  '--agent <name>',
  'claude, codex or an agent from greenlit.yaml (default: detected)',
] as const;

export const EXIT_CODES = `
Exit codes:
  0    everything landed and passed
  1    some work failed its gates
  2    bad input or set-up
  3    paused by a question, a budget or a usage limit
  130  interrupted`;

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  greenlit ${line}`).join('\n')}`;

/** The flags of every command that puts work through the pipeline. */
export const withRunFlags = (command: Command): Command =>
  withAgentFlags(command.option('--profile <name>', 'the stages that a task goes through'));

/** Those of them that are left when the command settles the profile. */
export const withAgentFlags = (command: Command): Command =>
  withSpendFlags(command).option(
    '--accept-failures',
    'let the tests that fail at the start go on failing, and no others',
  );

/** The flags of every command that pays an agent. */
export const withSpendFlags = (command: Command): Command =>
  command
    .option(...AGENT_FLAG)
    .option('--budget <usd>', 'pause once the run has cost this much', dollars)
    .option('--budget-tokens <n>', 'the same in tokens, for an agent that reports no cost', wholeNumber);
