import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Change } from '../model/work.ts';
import { DIFF_TREE, listChangedFiles, rawEntries, type ChangedFile } from './changed-files.ts';
import { commitFiles, readFileAt, type CommitFiles } from './commit-files.ts';
import { contentSettings, readSettings, writeGitDir, type Setting } from './git-dir.ts';
import { writeInternalCommit } from './internal-commit.ts';
import { ObjectReader } from './object-reader.ts';
import { copyObjects, moveRef } from './publish.ts';
import { Recent } from './recent.ts';
import { gitTooOld, type Repository } from './repository.ts';
import { bindGit, type Git, gitFailed } from './run-git.ts';
import { commitTreeAsUser } from './signing.ts';

export type { ChangedFile };

// These overrule the user's global settings, which could make an index miss an edit or a checkout skip a file.
const STORE_SETTINGS = Object.entries({
  'core.bare': 'true',
  'core.quotepath': 'false',
  'core.safecrlf': 'false',
  'core.trustctime': 'true',
  'core.checkstat': 'default',
  'core.ignorestat': 'false',
  'core.splitindex': 'false',
  'core.sparsecheckout': 'false',
  'core.untrackedcache': 'false',
  'submodule.recurse': 'false',
  // The store has no remote. An LFS file that the user has not fetched stays a pointer, as in their checkout.
  'lfs.skipdownloaderrors': 'true',
});

/**
 * The engine's own bare git dir, which borrows the user's objects. It is never collected, so its commits need no refs.
 * Commits are always given by their full id.
 */
export class Store {
  readonly folder: string;
  /** The user's git settings when the store was opened. */
  readonly userSettings: Setting[];
  readonly #repository: Repository;
  readonly #git: Git;
  readonly #trees = new Map<string, string>();
  readonly #objects: ObjectReader;
  readonly #changedFiles = new Recent<ChangedFile[]>(200);
  readonly #files = new Recent<CommitFiles>(6);
  readonly #diffs = new Recent<string>(4);

  private constructor(repository: Repository, folder: string, userSettings: Setting[]) {
    this.folder = folder;
    this.userSettings = userSettings;
    this.#repository = repository;
    const place = { cwd: folder, env: { GIT_DIR: folder } };
    this.#git = bindGit(place);
    this.#objects = new ObjectReader(place);
  }

  static async open(repository: Repository, folder: string): Promise<Store> {
    const [settings, version] = await Promise.all([readSettings(repository), repository.git(['version'])]);
    const [major = 0, minor = 0] = version.text.match(/\d+/g)?.map(Number) ?? [];
    if (major * 1000 + minor < 2038) throw gitTooOld();
    const lfs = resolve(repository.gitDir, new Map(settings).get('lfs.storage') ?? 'lfs');
    writeGitDir(folder, {
      repository,
      lender: repository.gitDir,
      settings: [...contentSettings(settings), ...STORE_SETTINGS, ['lfs.storage', lfs]],
    });
    return new Store(repository, resolve(folder), settings);
  }

  async treeOf(commit: string): Promise<string> {
    const tree = this.#trees.get(commit) ?? (await this.#objects.ask('info', `${commit}^{tree}`))?.id;
    if (tree === undefined) throw gitFailed('cat-file', this.folder, `there is no commit ${commit}`);
    this.#trees.set(commit, tree);
    return tree;
  }

  /** An internal commit of `tree` on `parent`, or `parent` itself when it has that tree. */
  async commitTree(tree: string, parent: string): Promise<string> {
    if (tree === (await this.treeOf(parent))) return parent;
    const commit = writeInternalCommit(this.folder, this.#repository.objectFormat, tree, parent);
    this.#trees.set(commit, tree);
    return commit;
  }

  /** Merges the change onto a commit, with `change.base` as the merge base. On a conflict the commit holds the markers. */
  async apply(change: Change, onto: string): Promise<{ commit: string; conflicts: string[] }> {
    if (change.base === onto) return { commit: change.head, conflicts: [] };
    const [base, theirs, ours] = await Promise.all([
      this.treeOf(change.base),
      this.treeOf(change.head),
      this.treeOf(onto),
    ]);
    if (theirs === base || theirs === ours) return { commit: onto, conflicts: [] };
    if (ours === base) return { commit: await this.commitTree(theirs, onto), conflicts: [] };

    // Before git 2.40 merge-tree takes no merge base, so each side is made a child of the one that we want.
    const sides = await Promise.all([ours, theirs].map((tree) => this.commitTree(tree, change.base)));
    const merge = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
    const [tree = '', ...conflicts] = (await this.#git(merge, { answers: [1] })).fields;
    return { commit: await this.commitTree(tree, onto), conflicts };
  }

  /** `commit` with these paths as they are in `from` (removed if absent there). */
  async overlay(commit: string, from: string, paths: string[]): Promise<string> {
    if (paths.length === 0) return commit;
    const entries = rawEntries((await this.#git([...DIFF_TREE, '-z', '--raw', commit, from, '--', ...paths])).fields);
    return this.#withEntries(
      commit,
      entries.map(({ status, mode, id, path }) => `${status === 'deleted' ? 0 : mode} ${id}\t${path}\0`),
    );
  }

  /** `commit` with these contents as ordinary files. */
  async withFiles(commit: string, files: Map<string, string | Buffer>): Promise<string> {
    const entries = [...files].map(async ([path, input]) => {
      const { text: id } = await this.#git(['hash-object', '-w', '--stdin'], { input });
      return `100644 ${id}\t${path}\0`;
    });
    return this.#withEntries(commit, await Promise.all(entries));
  }

  async #withEntries(commit: string, input: string[]): Promise<string> {
    if (input.length === 0) return commit;
    const env = { GIT_INDEX_FILE: join(this.folder, `index-${randomUUID()}`) };
    try {
      await this.#git(['read-tree', commit], { env });
      await this.#git(['update-index', '-z', '--index-info'], { env, input: input.join('') });
      return await this.commitTree((await this.#git(['write-tree'], { env })).text, commit);
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  /** The commit that lands: the tree of `source`, one parent, the user's identity and signing settings, no hooks. */
  async commitAsUser({
    source,
    parent,
    message,
  }: {
    source: string;
    parent: string;
    message: string;
  }): Promise<string> {
    const tree = await this.treeOf(source);
    const commit = await commitTreeAsUser(this.#repository, {
      settings: this.userSettings,
      objects: join(this.folder, 'objects'),
      args: ['-p', parent, tree],
      message: `${message.replaceAll('\0', '').trim()}\n`,
    });
    this.#trees.set(commit, tree);
    return commit;
  }

  /**
   * Copies the objects to the user's repository and moves the ref, running no hooks. With `expected` (null: the ref
   * must not exist) it is a compare-and-swap, false when the ref is neither there nor already at `commit`.
   */
  async publish(ref: string, commit: string, expected?: string | null): Promise<boolean> {
    await copyObjects(this.#git, this.#repository, commit, expected ?? undefined);
    return moveRef(this.#repository, ref, commit, expected);
  }

  /** A rename is a deletion and an addition. */
  async changedFiles(change: Change): Promise<ChangedFile[]> {
    const list = (): Promise<ChangedFile[]> => listChangedFiles(this.#git, this.#objects, change);
    return change.base === change.head
      ? []
      : [...(await this.#changedFiles.get(`${change.base} ${change.head}`, list))];
  }

  /** With no work tree and no index, git reads no `.gitattributes` here, so none can mark text as binary. */
  async diff(
    { base, head }: Change,
    { paths, context = 3 }: { paths?: string[]; context?: number } = {},
  ): Promise<string> {
    if (paths?.length === 0) return '';
    const query = [...DIFF_TREE, `--unified=${context}`, '-p', base, head, '--', ...(paths ?? [])];
    return this.#diffs.get(query.join('\0'), async () => (await this.#git(query)).bytes.toString());
  }

  files(commit: string): Promise<CommitFiles> {
    return this.#files.get(commit, () => commitFiles(this.#git, this.#objects, commit));
  }

  /** Undefined for a missing path or a folder. */
  read(commit: string, path: string): Promise<string | undefined> {
    return readFileAt(this.#objects, commit, path);
  }
}
