import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';

/** A mark of each thing's state, by the name that the user is told. */
type Look = Map<string, string>;

const STATUS = ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
const STATUS_ENTRY = /^(?:[?!]|1(?: \S+){7}|u(?: \S+){9}) (.*)/s;
const OWN_REF = /^refs\/(heads\/)?greenlit\//;
const NAMED = 8;

/** Where nothing prevents writes to the user's repository, this tells of them. It cannot tell who made one. */
export class Watch {
  readonly #repository: Repository;
  readonly #notify: (message: string) => void;
  readonly #told = new Set<string>();
  #last: Promise<Look>;

  constructor(repository: Repository, notify: (message: string) => void) {
    this.#repository = repository;
    this.#notify = notify;
    this.#last = look(repository);
  }

  async around<T>(act: () => Promise<T>): Promise<T> {
    await this.#last;
    try {
      return await act();
    } finally {
      await (this.#last = this.#last.then((before) => this.#compare(before)));
    }
  }

  async #compare(before: Look): Promise<Look> {
    const now = await look(this.#repository);
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (name) => before.get(name) !== now.get(name) && !this.#told.has(name),
    );
    if (changed.length === 0) return now;
    for (const name of changed) this.#told.add(name);
    const more = changed.length > NAMED ? ` and ${changed.length - NAMED} more` : '';
    this.#notify(
      `Your repository changed while an agent or a test ran with no sandbox: ${changed.slice(0, NAMED).join(', ')}${more}. ` +
        'If that was not you, look it over. Nothing was reverted.',
    );
    return now;
  }
}

async function look({ root, gitDir, git }: Repository): Promise<Look> {
  // A repository that git cannot read is a change to report, not a reason to fail a task.
  const [status, refs] = await Promise.all([
    git([...STATUS, '--branch', '--no-ahead-behind']).catch(() => undefined),
    git(['for-each-ref', '--format=%(refname) %(objectname)']).catch(() => undefined),
  ]);
  const marks: Look = new Map([['what git can read', String([!status, !refs])]]);
  for (const entry of status?.fields ?? []) {
    const path = STATUS_ENTRY.exec(entry)?.[1];
    if (path) marks.set(path, `${entry} ${stamp(join(root, path))}`);
    else if (/^# branch\.(oid|head) /.test(entry)) marks.set('HEAD', `${marks.get('HEAD') ?? ''}${entry}`);
  }
  for (const [name = '', commit = ''] of refs?.text.split('\n').map((line) => line.split(' ')) ?? []) {
    if (!OWN_REF.test(name)) marks.set(name, commit);
  }
  const hooks = existsSync(join(gitDir, 'hooks')) ? readdirSync(join(gitDir, 'hooks')) : [];
  for (const name of [
    'config',
    'logs/refs/stash',
    'info/exclude',
    'info/attributes',
    ...hooks.map((hook) => `hooks/${hook}`),
  ]) {
    marks.set(`.git/${name}`, stamp(join(gitDir, name)));
  }
  return marks;
}

function stamp(path: string): string {
  try {
    const { mtimeMs, size, mode } = lstatSync(path);
    return `${mtimeMs} ${size} ${mode}`;
  } catch {
    return 'absent';
  }
}
