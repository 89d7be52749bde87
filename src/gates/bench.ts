import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import type { NamedTest } from '../model/reports.ts';
import { digest } from '../process/digest.ts';
import { withLogFile } from '../process/log-file.ts';
import type { Supervisor } from '../process/supervisor.ts';
import type { WorkspacePool } from '../workspaces/pool.ts';
import { runSuite, type SuiteResult } from './suite.ts';
import { Turnstile } from './turnstile.ts';

export interface BenchOptions {
  config: Config;
  store: Store;
  pool: WorkspacePool;
  supervisor: Supervisor;
  /** The run's folder. */
  folder: string;
}

export interface Trial {
  commit: string;
  command: string;
  only?: NamedTest[];
  /** Which earlier result for the same tree and command may stand in. A failure may have had an outside cause. */
  reuse: 'any' | 'pass' | 'none';
  /** Wait until nothing else is running. */
  alone?: boolean;
  signal: AbortSignal;
}

export interface TrialResult extends SuiteResult {
  /** Relative to the run's folder. */
  log: string;
  /** The set-up command that failed, in which case the command itself never ran. */
  setupFailed?: string;
}

export const succeeded = (result: TrialResult): boolean => result.exitCode === 0 && !result.timedOut;

/** Runs a project's commands on a commit, in a checkout that no agent has touched. */
export class Bench {
  readonly #options: BenchOptions;
  readonly #turnstile = new Turnstile(Math.max(2, availableParallelism()));
  readonly #underWay = new Map<string, Promise<TrialResult>>();

  constructor(options: BenchOptions) {
    this.#options = options;
  }

  async run(trial: Trial): Promise<TrialResult> {
    const { config, store, folder } = this.#options;
    const name = digest([await store.treeOf(trial.commit), trial.command, trial.only, config.setup, config.copy]);
    while (this.#underWay.has(name)) await this.#underWay.get(name)!.catch(() => {});

    const saved = join(folder, 'checks', name, 'result.json');
    if (trial.reuse !== 'none' && existsSync(saved)) {
      const result = JSON.parse(readFileSync(saved, 'utf8')) as TrialResult;
      if (trial.reuse === 'any' || succeeded(result)) return result;
    }
    const running = this.#turnstile
      .pass(trial.alone ?? false, () => this.#runFresh(trial, name))
      .then((result) => {
        writeFileSync(`${saved}.new`, JSON.stringify(result));
        renameSync(`${saved}.new`, saved);
        return result;
      })
      .finally(() => this.#underWay.delete(name));
    this.#underWay.set(name, running);
    return running;
  }

  async #runFresh({ commit, command, only, signal }: Trial, name: string): Promise<TrialResult> {
    const { config, store, pool, supervisor, folder } = this.#options;
    signal.throwIfAborted();
    const logPath = join('checks', name, `${Date.now()}.log`);
    mkdirSync(join(folder, 'checks', name), { recursive: true });
    const workspace = await pool.lease('gate', name);
    const scratch = mkdtempSync(join(tmpdir(), 'greenlit-check-'));
    try {
      await workspace.checkout(commit);
      return await withLogFile(join(folder, logPath), async (log) => {
        const prepared = await workspace.prepare(signal, log);
        if (!prepared.ok) {
          const notRun = { exitCode: null, timedOut: false, runners: [], tests: [] };
          return { ...notRun, tail: prepared.output, setupFailed: prepared.command, log: logPath };
        }
        log(`$ ${command}`);
        const place = { workspace: workspace.path, env: prepared.env, files: await store.files(commit), scratch };
        const timeoutMs = config.limits.testTimeoutMs;
        const result = await runSuite({ ...place, command, only, timeoutMs, signal, supervisor, log });
        return { ...result, log: logPath };
      });
    } finally {
      rmSync(scratch, { recursive: true, force: true });
      await pool.release(name);
    }
  }
}
