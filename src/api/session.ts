import { readGuardrails } from '../config/guardrails/index.ts';
import type { Survey } from '../containment/sandbox.ts';
import type { Journal } from '../drivers/embedded/journal.ts';
import type { Bench } from '../gates/bench.ts';
import { Gates } from '../gates/index.ts';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import type { Config } from '../model/config.ts';
import type { RunRecord } from '../model/fold.ts';
import { Ticker } from '../plans/tick.ts';
import { readGuidance } from '../roles/guidance.ts';
import type { Ledger, StepContext } from '../steps/context.ts';
import { Turns } from '../steps/turns.ts';
import type { Pin } from './pin.ts';
import type { RootFiles } from './root-files.ts';
import type { RunFolder } from './run-folder.ts';
import { openWorkshop } from './workshop.ts';

/** One `run` command's hold on a run. */
export interface Session {
  repository: Repository;
  store: Store;
  folder: RunFolder;
  planPath: string;
  cacheFolder: string | undefined;
  survey: Survey;
  journal: Journal;
  record: RunRecord;
  /** Folds what has been written to the journal since the last call, and tells the listeners. */
  catchUp(): void;
}

/** Wires the steps to the machine. */
export async function stepContext(
  session: Session,
  { plan, units, rootFiles, commands, input }: Pin,
  config: Config,
): Promise<StepContext> {
  const { repository, store, folder, record } = session;
  const { name, branch, path } = folder;
  const { ledger, pool, bench, mask, variables, database, background, turns } = await equip(session, config, rootFiles);
  const planPath = plan.source ?? session.planPath;
  return {
    name,
    branch,
    repository,
    store,
    pool,
    ledger,
    record,
    mask,
    folder: path,
    start: input.base,
    tasks: new Map(units.map((unit) => [unit.id, unit])),
    unitOf: new Map(units.flatMap((unit) => unit.members.map((id) => [id, unit.id]))),
    plan,
    config,
    variables,
    database,
    databaseTasks: input.databaseTasks,
    verification: rootFiles.verification,
    planPath,
    suppliedContract: rootFiles.contract,
    ticker: new Ticker(planPath),
    background: { ...background, preamble: plan.preamble },
    gates: new Gates({
      bench,
      store,
      commands,
      start: input.base,
      smoke: rootFiles.smoke,
      guardrails: background.guardrails.rules,
      acceptFailures: config.acceptFailures,
      planPath,
      bounds: plan.lane,
      folder: path,
    }),
    turns,
  };
}

/** What any command needs to take agents' turns. */
export async function equip(
  session: Omit<Session, 'folder' | 'planPath'> & { folder: Pick<RunFolder, 'name' | 'path'> },
  config: Config,
  rootFiles: RootFiles,
): Promise<
  Pick<StepContext, 'ledger' | 'pool' | 'mask' | 'variables' | 'database' | 'background' | 'turns'> & { bench: Bench }
> {
  const { repository, journal, record } = session;
  const { name, path } = session.folder;
  const ledger: Ledger = {
    recall: (key) => journal.recall(key),
    note(event) {
      journal.note(event);
      session.catchUp();
    },
    remember(key, value, event) {
      journal.remember(key, value, event);
      if (event) session.catchUp();
    },
  };
  const { containment, pool, bench, mask, variables, database } = await openWorkshop({
    ...session,
    config,
    run: name,
    folder: path,
    notify: (message, task) => ledger.note({ type: 'notice', message, task }),
  });
  const host = { containment, root: repository.root };
  const background = {
    guidance: await readGuidance(repository.root),
    additions: config.prompts,
    preamble: '',
    projectState: rootFiles.projectState,
    guardrails: readGuardrails(rootFiles.guardrails),
  };
  const turns = new Turns({ config, host, ledger, folder: path, mask, spend: record.spend });
  return { ledger, pool, bench, mask, variables, database, background, turns };
}
