import { existsSync } from 'node:fs';
import { delimiter, join, posix } from 'node:path';
import type { Launcher } from '../../process/supervisor.ts';
import { remove } from '../remove.ts';
import type { Installed, Slot } from '../slot.ts';
import { isDependency } from '../tool-folders.ts';
import type { WorkTree } from '../work-tree.ts';
import { fingerprint } from './fingerprint.ts';
import { isLockfile, readManifests, restoreManifests, setupKey } from './manifests.ts';
import type { Templates } from './templates.ts';
import { detectInstalls, type Install, type Manifests } from './toolchains.ts';

const TAIL_CHARS = 4096;

type Failure = { ok: false; command: string; output: string };
export type Prepared = { ok: true; env: Record<string, string> } | Failure;

export interface SetupContext {
  supervisor: Launcher;
  templates: Templates;
  setup?: string;
  timeoutMs: number;
}

interface Request extends SetupContext {
  slot: Slot;
  tree: WorkTree;
  /** No agent or test has run since the checkout, so what is installed now may serve other workspaces. */
  untouched: boolean;
  signal: AbortSignal;
  log(line: string): void;
}

interface Job extends Request {
  key: string;
  manifests: Manifests;
  installs: Install[];
}

export async function prepareDependencies(request: Request): Promise<Prepared> {
  const { slot, tree, setup, templates } = request;
  const { installed, unverified, checkedOutSince } = slot.state;
  const manifests = await readManifests(tree, [...(installed?.paths ?? []), ...(installed?.generated ?? [])]);
  const installs = setup === undefined ? detectInstalls(manifests) : [{ command: setup }];
  const key = setupKey(
    manifests,
    installs.map(({ command }) => command),
  );
  const job = { ...request, key, manifests, installs };

  let failure: Failure | undefined;
  const expired = installed?.provisional && checkedOutSince;
  if (installed?.key !== key || expired || !(await isIntact(tree.path, installed, unverified))) {
    failure = await (installs.some(({ portable }) => portable)
      ? templates.inTurn(key, () => install(job))
      : install(job));
  } else if (checkedOutSince && installed.generated.length > 0) {
    failure = await runAll(
      job,
      installs.flatMap(({ command, regenerate }) => regenerate ?? command),
    );
    if (!failure) await record(job, installed.paths, installed.generated);
  } else slot.update({ unverified: false, checkedOutSince: false });
  return failure ?? { ok: true, env: environment(tree.path, slot.state.installed?.paths ?? []) };
}

async function isIntact(root: string, installed: Installed, unverified = false): Promise<boolean> {
  if (unverified) return (await fingerprint(root, installed.paths)) === installed.fingerprint;
  return installed.paths.every((path) => existsSync(join(root, path)));
}

async function install(job: Job): Promise<Failure | undefined> {
  const { slot, tree, templates, key, installs } = job;
  const { installed, copied = [] } = slot.state;
  const earlier = [...(installed?.paths ?? []), ...(installed?.generated ?? [])];
  if (installs.length === 0 && earlier.length === 0) return record(job, [], []);

  // The record is voided first: after a crash from here on, nothing half-made is trusted or committed.
  if (installed) slot.update({ installed: { ...installed, key: '' } });
  // Yarn keeps sources beside its dependencies, so `.yarn` is never taken as a whole.
  const sources = [...copied, '.yarn/patches'];
  const present = await tree.untracked(sources);
  const stale = new Set(present.filter((path) => isDependency(path) || earlier.includes(path)));
  await Promise.all([...stale].map((path) => remove(join(tree.path, path))));

  const template = await templates.restore(key, tree.path);
  const commands = installs.flatMap(({ command, portable, regenerate }) => {
    if (!template || !portable) return command;
    return template.generates ? (regenerate ?? command) : [];
  });
  const failure = await runAll(job, commands);
  const before = new Set(present.filter((path) => !stale.has(path)));
  const made = (await tree.untracked(sources)).filter((path) => !before.has(path));
  restoreManifests(tree.path, job.manifests, made);

  // Only the user knows where their own command puts dependencies, so all that it made is kept.
  const lasts = (path: string): boolean => job.setup !== undefined || isDependency(path);
  const products = made.filter((path) => !isLockfile(path));
  const [paths, generated] = [products.filter(lasts), products.filter((path) => !lasts(path))];
  await record({ ...job, key: failure ? '' : key }, paths, generated);
  if (!failure && !template && job.untouched && installs.some(({ portable }) => portable)) {
    const portable = paths.filter((path) => posix.basename(path) === 'node_modules');
    await templates.save(key, tree.path, { paths: portable, generates: generated.length > 0 });
  }
  return failure;
}

async function record({ slot, tree, key, untouched }: Job, paths: string[], generated: string[]): Promise<undefined> {
  const installed = {
    key,
    paths,
    generated,
    provisional: !untouched,
    fingerprint: await fingerprint(tree.path, paths),
  };
  slot.update({ installed, unverified: false, checkedOutSince: false });
}

async function runAll(
  { supervisor, tree, timeoutMs, signal, log }: Job,
  commands: string[],
): Promise<Failure | undefined> {
  for (const command of commands) {
    let tail = '';
    const onLine = (line: string): void => {
      log(line);
      tail = `${tail}${line}\n`.slice(-TAIL_CHARS);
    };
    log(`$ ${command}`);
    // The user's active virtual environment is theirs, and no place to install to.
    const env = { CI: 'true', VIRTUAL_ENV: undefined, UV_PROJECT_ENVIRONMENT: undefined };
    const result = await supervisor.run({
      command: ['sh', '-c', command],
      cwd: tree.path,
      env,
      timeoutMs,
      signal,
      onLine,
    });
    if (result.timedOut) onLine(`Stopped after ${Math.round(timeoutMs / 1000)} s.`);
    if (result.startError) onLine(result.startError);
    if (result.exitCode !== 0) return { ok: false, command, output: tail.trimEnd() };
  }
  return undefined;
}

function environment(root: string, paths: string[]): Record<string, string> {
  const venv = paths.map((path) => join(root, path)).find((path) => existsSync(join(path, 'pyvenv.cfg')));
  if (!venv) return {};
  return {
    VIRTUAL_ENV: venv,
    PATH: `${join(venv, 'bin')}${delimiter}${process.env.PATH ?? ''}`,
    // Bytecode written by a test run would count as an edit, and cost a new install.
    PYTHONDONTWRITEBYTECODE: '1',
    UV_LINK_MODE: 'copy',
  };
}
