import { realpathSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { CommitFiles } from '../git/commit-files.ts';
import type { NamedTest } from '../model/reports.ts';
import type { Launcher } from '../process/supervisor.ts';
import { installHooks } from './runners/hooks.ts';
import { watchReportFiles } from './runners/report-files.ts';
import type { TestResult } from './runners/runner.ts';
import { TapReader } from './runners/tap.ts';

export { findTests } from './runners/find-tests.ts';
export type { TestResult };

export interface SuiteResult {
  exitCode: number | null;
  timedOut: boolean;
  /** Whose reports were read. Empty when there is only the exit code. */
  runners: string[];
  tests: TestResult[];
  /** Set when a runner began and did not report to its end. */
  incomplete?: string;
  /** The end of the output. */
  tail: string;
}

export interface SuiteRun {
  /** A shell line. */
  command: string;
  workspace: string;
  env: Record<string, string>;
  files: CommitFiles;
  /** An empty folder outside the workspace, which the command can write. */
  scratch: string;
  /** The user's glob of JUnit or TAP files. */
  report?: string;
  /** Run at least these. Other files are left out where that is safe. */
  only?: NamedTest[];
  timeoutMs: number;
  signal: AbortSignal;
  supervisor: Launcher;
  log(line: string): void;
}

const TAIL_CHARS = 4096;
const MESSAGE_CHARS = 500;
/** No prompts, no new snapshots, no cached results, and no task runner that hides the hooks from the tests' runner. */
const UNATTENDED = { CI: 'true', INSTA_UPDATE: 'no', TURBO_FORCE: 'true', TURBO_ENV_MODE: 'loose' };
/** Left by a runner that started greenlit, these would make the project's runner act as its worker. */
const OUTER_RUNNER = /^(NODE_TEST_|VITEST|JEST_WORKER_ID$|PYTEST_(CURRENT_TEST$|XDIST_WORKER|VERSION$))/;

/** Runs the project's test command as it is written, and gathers a result for each test where a runner gives one. */
export async function runSuite(run: SuiteRun): Promise<SuiteResult> {
  const checkout = { workspace: realpathSync(run.workspace), paths: run.files.paths };
  const inherited = { ...process.env, ...run.env };
  const removed = Object.keys(inherited).filter((name) => OUTER_RUNNER.test(name));
  const hooks = installHooks(run.scratch, checkout, inherited, run.only);
  const readReportFiles = watchReportFiles(checkout, run.report);
  const tap = new TapReader();
  let tail = '';
  const ended = await run.supervisor.run({
    command: ['/bin/sh', '-c', run.command],
    cwd: checkout.workspace,
    env: { ...run.env, ...Object.fromEntries(removed.map((name) => [name, undefined])), ...UNATTENDED, ...hooks.env },
    timeoutMs: run.timeoutMs,
    signal: run.signal,
    onLine(line, stream) {
      if (stream === 'stdout') tap.read(line);
      run.log(line);
      // Not a slice of the line, which would keep all of a huge one in memory.
      tail += `${line}\n`;
      if (tail.length > 16 * TAIL_CHARS) tail = tail.slice(-TAIL_CHARS);
    },
  });

  const reports = await hooks.read();
  reports.push(...(await readReportFiles(reports)));
  // Tests can print anything, so the output counts only when nothing else has reported.
  const printed = reports.length === 0 && tap.report();
  if (printed) reports.push(printed);
  const tidy = (text: string): string =>
    stripVTControlCharacters(text)
      .replaceAll(`file://${checkout.workspace}/`, '')
      .replaceAll(`${checkout.workspace}/`, '');
  const tests = reports
    .flatMap((report) => report.tests)
    .map((test) => ({
      ...test,
      file: tidy(test.file),
      name: tidy(test.name),
      ...(test.message !== undefined && { message: tidy(test.message).trim().slice(0, MESSAGE_CHARS) }),
    }))
    .sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file));
  const incomplete = [...new Set(reports.flatMap((report) => report.incomplete ?? []))].sort().join('; ');
  return {
    exitCode: ended.exitCode,
    timedOut: ended.timedOut !== undefined,
    runners: [...new Set(reports.map((report) => report.runner))],
    tests,
    ...(incomplete && { incomplete: tidy(incomplete) }),
    tail: ended.startError ?? stripVTControlCharacters(tail.slice(-TAIL_CHARS)),
  };
}
