import { join } from 'node:path';
import { Containment } from '../containment/index.ts';
import type { Survey } from '../containment/sandbox.ts';
import { connectionVariables } from '../data/connection.ts';
import { Database } from '../data/database.ts';
import { Bench } from '../gates/bench.ts';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import { namesDatabase } from '../model/database.ts';
import { processesFolder } from '../process/orphans.ts';
import { Supervisor } from '../process/supervisor.ts';
import { defaultCacheFolder } from '../workspaces/leases.ts';
import { WorkspacePool } from '../workspaces/pool.ts';
import { readSettings } from './settings.ts';

interface WorkshopOptions {
  repository: Repository;
  store: Store;
  config: Config;
  survey: Survey;
  /** The name that its workspaces are leased under, and the folder for its logs. */
  run: string;
  folder: string;
  cacheFolder: string | undefined;
  notify(message: string, task?: string): void;
}

type Workshop = {
  containment: Containment;
  pool: WorkspacePool;
  bench: Bench;
  database: Database | undefined;
} & Awaited<ReturnType<typeof readSettings>>;

/** All that it takes to run a project's commands on a commit: the sandbox, workspaces and the bench. */
export async function openWorkshop(options: WorkshopOptions): Promise<Workshop> {
  const { repository, store, config, survey, run, folder, notify, cacheFolder = defaultCacheFolder() } = options;
  const { setup, copy, limits, sandbox: settings } = config;
  const supervisor = new Supervisor(processesFolder(folder));
  const withheld = connectionVariables(config.database);
  const containment = await Containment.open({
    repository,
    supervisor,
    cacheFolder,
    survey,
    settings,
    withheld,
    confidential: ['tasks', 'journal.db', 'journal.db-wal'].map((name) => join(folder, name)),
    notify,
  });
  const pool = new WorkspacePool({
    repository,
    store,
    supervisor: containment.launcher('setup'),
    run,
    setup,
    copy,
    cacheFolder,
    timeoutMs: limits.testTimeoutMs,
  });
  const { mask, variables } = await readSettings(repository, config);
  const liveEnv = Object.fromEntries(withheld.map((name) => [name, process.env[name]!]));
  const bench = new Bench({ mask, liveEnv, config, store, pool, supervisor: containment.launcher('gate'), folder });
  const database = namesDatabase(config.database)
    ? new Database({
        config: config.database,
        root: repository.root,
        supervisor,
        contained: (file) => containment.launcher('gate', file),
        commandTimeoutMs: limits.testTimeoutMs,
      })
    : undefined;
  return { containment, pool, bench, database, mask, variables };
}
