import type { CommandResult } from './bench.ts';
import { NAME_SEPARATOR } from './runners/runner.ts';
import type { TestResult } from './suite.ts';

const MAX_LISTED = 15;
const TAIL_CHARS = 2500;

export const testId = ({ file, name }: { file: string; name: string }): string =>
  file === '' || file === name ? name : `${file}: ${name}`;

/** Runners report only leaves, so a test that gains a subtest goes by that one's name from then on. */
export const isWithin = (name: string, parent: string): boolean => name.startsWith(parent + NAME_SEPARATOR);

export const failingTests = (result: CommandResult | undefined): TestResult[] =>
  result?.tests.filter(({ status }) => status === 'fail') ?? [];

/** The ids of the tests that passed, or that reached their check and failed. */
export const idsOf = (tests: TestResult[] | undefined, outcome: 'pass' | 'behaviour'): Set<string> =>
  new Set(tests?.filter(({ status, cause }) => (status === 'fail' ? cause : status) === outcome).map(testId));

export const quoted = (names: string[]): string => [...new Set(names)].map((name) => `"${name}"`).join(', ');

/** One line for each item, and a count of those left out. */
export function listed(lines: string[]): string {
  const rest = lines.length - MAX_LISTED;
  return [...lines.slice(0, MAX_LISTED), ...(rest > 0 ? [`…and ${rest} more.`] : [])].join('\n');
}

export const withMessage = (test: TestResult): string => `${testId(test)}${test.message ? `: ${test.message}` : ''}`;

/** Why a command failed, for when no test's result says. */
export function describeExit({ command, exitCode, timedOut, setupFailed, tail }: CommandResult): string {
  const ending = timedOut ? 'ran past limits.testTimeout' : exitCode === null ? 'did not finish' : `exited ${exitCode}`;
  const what = setupFailed ? `Setting up dependencies with \`${command}\` failed` : `\`${command}\` ${ending}`;
  return `${what}:\n${tail.slice(-TAIL_CHARS).trim()}`;
}
