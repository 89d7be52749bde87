import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { replaceFile } from '../git/replace-file.ts';
import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import type { NamedTest } from '../model/reports.ts';
import { digest } from '../process/digest.ts';
import { withLogFile } from '../process/log-file.ts';
import type { Launcher } from '../process/supervisor.ts';
import { type Mask, maskStrings } from '../secrets/mask.ts';
import type { Workspace, WorkspacePool } from '../workspaces/pool.ts';
import type { Commands } from './commands.ts';
import { rewrittenFiles } from './rewrites.ts';
import { runSuite, type SuiteResult } from './suite.ts';
import { Turnstile } from './turnstile.ts';

export interface BenchOptions {
  config: Config;
  store: Store;
  pool: WorkspacePool;
  supervisor: Launcher;
  mask: Mask;
  /** The database's variable, which only live commands get. */
  liveEnv?: Record<string, string>;
  /** The run's folder. */
  folder: string;
}

export interface Trial {
  commit: string;
  commands: Commands;
  /** The tests that matter. Others may be left out. */
  only?: NamedTest[] | undefined;
  /** Which earlier result for the same tree and commands may stand in. A failure may have had an outside cause. */
  reuse: 'any' | 'pass' | 'none';
  /** Wait until nothing else is running. */
  alone?: boolean;
  /** It tries real connections. */
  live?: boolean;
  signal: AbortSignal;
}

export interface CommandResult extends SuiteResult {
  command: string;
  /** Relative to the run's folder. */
  log: string;
  /** Then `command` is the set-up command, and the one asked for never ran. */
  setupFailed?: true;
  /** Tracked code and tests that the test command wrote to. */
  rewritten?: string[];
}

/** By the command's name. */
export type TrialResult = Record<string, CommandResult>;

/** One run of a set of commands. It lies beside their logs, and no later run of the same tree replaces it. */
export interface Receipt {
  commit: string;
  tree: string;
  results: TrialResult;
}

/** The run that a gate's log came from. `folder` is the run's. */
export function readReceipt(folder: string, log: string): Receipt | undefined {
  const file = join(folder, dirname(log), `${parseInt(basename(log))}.json`);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Receipt) : undefined;
}

/** Tests may need the build's output, and a linter that rewrites files must not change what is tested. */
export const inOrder = ({ build, test, typecheck, lint, others }: Commands): [string, string][] =>
  Object.entries({ build, test, ...others, typecheck, lint }).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );

/** A command such as `tests || true` exits 0 over its failures. */
export const succeeded = (result: CommandResult): boolean =>
  result.exitCode === 0 && !result.timedOut && result.tests.every(({ status }) => status !== 'fail');

/** Runs a project's commands on a commit, in a checkout that no agent has touched. */
export class Bench {
  readonly #options: BenchOptions;
  readonly #turnstile: Turnstile;
  readonly #underWay = new Map<string, Promise<TrialResult>>();

  constructor(options: BenchOptions) {
    this.#options = options;
    this.#turnstile = new Turnstile(options.config.testJobs ?? Math.max(2, availableParallelism()));
  }

  async run(trial: Trial): Promise<TrialResult> {
    const { config, store, folder } = this.#options;
    const tree = await store.treeOf(trial.commit);
    const commands = inOrder(trial.commands);
    const name = digest([tree, commands, trial.only, config.setup, config.copy, config.report]);
    while (this.#underWay.has(name)) await this.#underWay.get(name)!.catch(() => {});

    const saved = join(folder, 'checks', name, 'result.json');
    if (trial.reuse !== 'none' && existsSync(saved)) {
      const result = JSON.parse(readFileSync(saved, 'utf8')) as TrialResult;
      if (trial.reuse === 'any' || Object.values(result).every(succeeded)) return result;
    }
    const running = this.#turnstile
      .pass(trial.alone ?? false, () => this.#runFresh(trial, name))
      .then((result) => {
        replaceFile(saved, JSON.stringify(result));
        return result;
      })
      .finally(() => this.#underWay.delete(name));
    this.#underWay.set(name, running);
    return running;
  }

  async #runFresh(trial: Trial, name: string): Promise<TrialResult> {
    const { pool, folder } = this.#options;
    trial.signal.throwIfAborted();
    mkdirSync(join(folder, 'checks', name), { recursive: true });
    const workspace = await pool.lease('gate', name);
    try {
      await workspace.checkout(trial.commit);
      return await this.#runCommands(trial, workspace, join('checks', name, String(Date.now())));
    } finally {
      await pool.release(name);
    }
  }

  async #runCommands(
    { commit, commands, only, live, signal }: Trial,
    workspace: Workspace,
    logs: string,
  ): Promise<TrialResult> {
    const { config, store, supervisor, mask, folder } = this.#options;
    const setupLog = `${logs}-setup.log`;
    const [prepared, files] = await Promise.all([
      withLogFile(join(folder, setupLog), mask, (log) => workspace.prepare(signal, log)),
      store.files(commit),
    ]);
    const results: TrialResult = {};
    for (const [kind, command] of inOrder(commands)) {
      if (!prepared.ok) {
        const notRun = { exitCode: null, timedOut: false, runners: [], tests: [], setupFailed: true as const };
        results[kind] = { ...notRun, command: prepared.command, tail: prepared.output, log: setupLog };
        continue;
      }
      const scratch = mkdtempSync(join(tmpdir(), 'greenlit-check-'));
      const env = { ...prepared.env, ...(live && this.#options.liveEnv) };
      const place = { workspace: workspace.path, env, files, scratch, supervisor };
      // By the file system's own clock, which is coarser than the process's.
      const began = statSync(scratch).ctimeMs;
      const run = { ...place, command, only, signal, report: config.report, timeoutMs: config.limits.testTimeoutMs };
      const logPath = `${logs}-${kind}.log`;
      const result = await withLogFile(join(folder, logPath), mask, (log) => {
        log(`$ ${command}`);
        return runSuite({ ...run, log });
      }).finally(() => rmSync(scratch, { recursive: true, force: true }));
      const rewritten = kind === 'test' ? rewrittenFiles(workspace.path, files.paths, began) : undefined;
      results[kind] = { ...result, command, log: logPath, rewritten };
    }
    const receipt: Receipt = { commit, tree: await store.treeOf(commit), results: maskStrings(results, mask) };
    replaceFile(join(folder, `${logs}.json`), JSON.stringify(receipt));
    return receipt.results;
  }
}
