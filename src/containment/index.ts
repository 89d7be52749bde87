import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { replaceFile } from '../git/replace-file.ts';
import type { Repository } from '../git/repository.ts';
import type { Turn } from '../model/agent.ts';
import type { Config } from '../model/config.ts';
import { digest } from '../process/digest.ts';
import type { Launcher, ProcessSpec } from '../process/supervisor.ts';
import { packageCaches } from './caches.ts';
import { cleanedFiles, credentialPaths, withoutCredentials } from './credentials.ts';
import { withDatabaseFile } from './database-file.ts';
import { explainingDenials } from './denials.ts';
import { Guards, REFUSALS_VARIABLE } from './guards.ts';
import { homeRules } from './home.ts';
import { expandPath, isWithin, realPath, tempFolders } from './paths.ts';
import { ordered, type Rule, ruleAbove } from './rules.ts';
import type { Sandbox, Survey } from './sandbox.ts';
import { type Territory, territoryOf } from './territory.ts';
import { Watch } from './watch.ts';

export interface ContainmentOptions {
  repository: Repository;
  supervisor: Launcher;
  survey: Survey;
  settings: Config['sandbox'];
  cacheFolder: string;
  /** What one role said, which no other may read. */
  confidential?: string[];
  /** Variables that no process gets, unless it is started with them. */
  withheld?: string[];
  notify(message: string, task?: string): void;
}

/** What a process is for. `self-contained` is an agent that brings a sandbox of its own, since sandboxes nest badly. */
export type Purpose = 'setup' | 'gate' | 'agent' | 'self-contained';

/** Paths that exist, for an agent's own sandbox. A deeper path outranks one above it. */
export interface Bounds extends Record<Rule['access'], string[]> {
  /** A writable folder that lasts as long as the turn. */
  temp: string;
}

const rulesFor = (access: Rule['access'], paths: string[]): Rule[] =>
  paths.map((path) => ({ path: realPath(path), access }));

/** Keeps agents, and the code that they wrote, to their workspaces. */
export class Containment {
  readonly #options: ContainmentOptions;
  readonly #territory: Territory;
  readonly #folder: string;
  readonly #guards: Guards;
  readonly #watch: Watch | undefined;
  #caches: string[] | undefined;

  private constructor(options: ContainmentOptions, territory: Territory) {
    const { repository, cacheFolder, survey, notify } = options;
    this.#options = options;
    this.#territory = territory;
    this.#folder = containmentFolder(cacheFolder, repository);
    this.#guards = new Guards(join(this.#folder, 'guards'), territory.folders);
    this.#watch = survey.complete ? undefined : new Watch(repository, notify);
  }

  static async open(options: ContainmentOptions): Promise<Containment> {
    return new Containment(options, await territoryOf(options.repository));
  }

  /** Each of its processes may write the folder that it starts in, and the SQLite file if one is given. */
  launcher(purpose: Purpose, databaseFile?: string): Launcher {
    const { survey, settings, withheld = [], notify } = this.#options;
    const unset = Object.fromEntries(withheld.map((name) => [name, undefined]));
    const sandbox = purpose === 'self-contained' ? undefined : survey.sandbox;
    const runsProject = sandbox && purpose !== 'agent';
    const supervisor = runsProject ? explainingDenials(this.#options.supervisor, notify) : this.#options.supervisor;
    const start = (spec: ProcessSpec): ReturnType<Launcher['run']> =>
      supervisor.run({
        ...spec,
        command: sandbox?.wrap(spec.command, this.#rules(sandbox, purpose, spec.cwd, databaseFile)) ?? spec.command,
        env: { ...unset, ...(settings.enabled && withoutCredentials(purpose === 'setup')), ...spec.env },
      });
    return { run: async (spec) => this.#watch?.around(() => start(spec)) ?? start(spec) };
  }

  /** Takes a turn in which commands that push, publish or deploy are refused, and tells the user of each. */
  guard<T>(turn: Turn, take: (turn: Turn) => Promise<T>): Promise<T> {
    return this.#guards.around(
      turn.env.PATH ?? process.env.PATH ?? '',
      (env) => take({ ...turn, env: { ...turn.env, ...env } }),
      (command) =>
        this.#options.notify(`The ${turn.role} tried \`${command}\`, which was refused.`, turn.task || undefined),
    );
  }

  /** For a turn under `guard`. */
  bounds(turn: Turn): Bounds {
    const temp = turn.env[REFUSALS_VARIABLE]!;
    const home = realPath(homedir());
    const rules = ordered([
      ...rulesFor('write', [...this.#packageCaches(), temp]),
      ...rulesFor('read', tempFolders().some((folder) => home.startsWith(`${folder}/`)) ? [home] : []),
      ...this.#guarded(turn.workspace, 'agent'),
      // Without its settings npm would not find the user's registry, and these sandboxes cannot show a cleaned copy.
    ]).filter(({ path, standIn }) => existsSync(path) && !(standIn && path.endsWith('npmrc')));
    const paths = (access: Rule['access']): string[] =>
      rules
        .filter(
          (rule) => rule.access === access && (access === 'write' || ruleAbove(rules, rule.path)?.access !== 'none'),
        )
        .map(({ path }) => path);
    return { write: paths('write'), read: paths('read'), none: paths('none'), temp };
  }

  #rules(sandbox: Sandbox, purpose: Purpose, workspace: string, databaseFile?: string): Rule[] {
    const home = realPath(homedir());
    const forAgent = purpose === 'agent';
    const standIn = sandbox.substitutes ? join(this.#folder, forAgent ? 'agent-home' : 'gate-home') : undefined;
    // A service account's home may be the root, or the temp folder itself.
    const ownHome = existsSync(home) && !tempFolders().some((folder) => isWithin(folder, home));
    const cacheHome = process.env.XDG_CACHE_HOME || join(home, sandbox.substitutes ? '.cache' : 'Library/Caches');
    const opened = this.#opened();
    const isOpened = ({ path }: Rule): boolean => opened.some((rule) => isWithin(path, rule.path));
    const rules = [
      ...(ownHome ? homeRules(home, forAgent, standIn).filter((rule) => !isOpened(rule)) : []),
      ...rulesFor('write', [...tempFolders(), cacheHome, ...this.#packageCaches()]),
      // A check must not be able to pass on a file that lies in a writer's workspace.
      ...rulesFor('none', forAgent ? [] : [join(this.#options.cacheFolder, 'workspaces')]),
      ...this.#guarded(workspace, purpose),
    ];
    return ordered(databaseFile ? withDatabaseFile(rules, databaseFile) : rules);
  }

  /** What holds in every sandbox. The user's own list comes last, so it can open anything. */
  #guarded(workspace: string, purpose: Purpose): Rule[] {
    const { cacheFolder, settings, confidential = [] } = this.#options;
    const { folders, settings: gitSettings, credentialStores } = this.#territory;
    const home = realPath(homedir());
    const hidden = rulesFor('none', [...credentialPaths(), ...credentialStores]).filter(
      // A variable may name a folder that holds far more than credentials.
      ({ path }) =>
        ![home, realPath(cacheFolder), ...folders, ...tempFolders()].some((needed) => isWithin(needed, path)),
    );
    const cleaned = cleanedFiles(gitSettings, purpose === 'setup').map(({ path, text }): Rule => {
      const standIn = join(this.#folder, 'cleaned', digest(text));
      if (!existsSync(standIn)) replaceFile(standIn, text, 0o600);
      return { path: realPath(path), access: 'none', standIn };
    });
    return [
      ...rulesFor('read', [...folders, ...gitSettings, cacheFolder]),
      ...(settings.enabled ? [...hidden, ...cleaned, ...rulesFor('none', confidential)] : []),
      ...rulesFor('write', [workspace]),
      ...this.#opened(),
    ];
  }

  #opened(): Rule[] {
    const { settings, repository } = this.#options;
    return rulesFor(
      'write',
      settings.writable.map((path) => expandPath(path, repository.root)),
    );
  }

  #packageCaches(): string[] {
    return (this.#caches ??= packageCaches(process.env));
  }
}

/** The guards, and the stand-ins for new entries in the home folder. */
export const containmentFolder = (cacheFolder: string, repository: Repository): string =>
  join(cacheFolder, 'containment', digest(repository.gitDir));
