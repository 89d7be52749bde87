import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { ChangedFile, Store } from '../git/store.ts';
import { Pause } from '../model/errors.ts';
import { isAt, writeAgentGitDir } from './agent-git-dir.ts';
import type { CopiedFiles } from './copied-files.ts';
import { prepareDependencies, type Prepared, type SetupContext } from './dependencies/prepare.ts';
import type { Slot, WorkspaceKind } from './slot.ts';
import { checkoutWithSubmodules } from './submodules.ts';
import { WorkTree } from './work-tree.ts';

export interface WorkspaceContext extends SetupContext {
  repository: Repository;
  store: Store;
  copiedFiles: CopiedFiles;
}

export class WorkspaceLost extends Pause {
  constructor() {
    super('A workspace was deleted while it was in use.');
  }
}

/** A leased folder. Its owner calls one method at a time. */
export class Workspace {
  readonly path: string;
  readonly #kind: WorkspaceKind;
  readonly #slot: Slot;
  readonly #context: WorkspaceContext;
  readonly #tree: WorkTree;
  readonly #isHeld: () => boolean;
  /** Nothing has run here since the checkout. */
  #untouched = false;

  constructor(kind: WorkspaceKind, slot: Slot, context: WorkspaceContext, isHeld: () => boolean) {
    this.#isHeld = isHeld;
    this.path = slot.work;
    this.#kind = kind;
    this.#slot = slot;
    this.#context = context;
    // Cargo's output would be blamed on the next reviewer.
    this.#tree = new WorkTree(
      slot.work,
      join(slot.indexes, 'index'),
      { GIT_DIR: context.store.folder },
      kind !== 'reviewer',
    );
  }

  /** Makes the files and HEAD exactly `commit`. Only dependencies, Cargo's output and copied files are there besides. */
  async checkout(commit: string, label?: string): Promise<void> {
    const { repository, store, copiedFiles } = this.#context;
    const judges = this.#kind === 'gate' || this.#kind === 'verifier';
    this.#slot.update({ label: undefined, checkedOutSince: true, ...(judges && { unverified: true }) });
    const keep = this.#slot.state.installed?.paths ?? [];
    await checkoutWithSubmodules(this.#tree, commit, { keep, source: repository.root, store: store.folder });
    await writeAgentGitDir(this.#tree, commit, repository, store);
    const copied = this.#kind === 'reviewer' ? [] : await copiedFiles.copyTo(this.path);
    this.#slot.update({ label, copied });
    this.#untouched = true;
  }

  /** Its first checkout will have to write every file. */
  get isNew(): boolean {
    return !existsSync(this.#tree.index);
  }

  /** The label of this owner's last completed checkout or relabel. */
  label(): string | undefined {
    return this.#slot.state.label;
  }

  relabel(label: string): void {
    this.#slot.update({ label });
  }

  /** Sets dependencies up for the files now in the workspace, unless they already are. */
  async prepare(signal: AbortSignal, log: (line: string) => void): Promise<Prepared> {
    if (this.#kind === 'reviewer') return { ok: true, env: {} };
    const untouched = this.#untouched;
    this.#untouched = false;
    return prepareDependencies({ ...this.#context, slot: this.#slot, tree: this.#tree, untouched, signal, log });
  }

  /** All that differs from the checkout of `commit`, where nothing was set up: files, ignored ones too, and HEAD. */
  async changesSince(commit: string): Promise<string[]> {
    if (!this.#isHeld()) throw new WorkspaceLost();
    const [differing, stayed] = await Promise.all([this.#tree.differences(), isAt(this.#tree, commit)]);
    return stayed ? differing : [...differing, 'HEAD'];
  }

  /** How the files differ from `earlier`, a snapshot on top of `parent`. */
  async editsSince(earlier: string, parent: string): Promise<ChangedFile[]> {
    return this.#context.store.changedFiles({ base: earlier, head: await this.snapshot(parent) });
  }

  /** Commits the files as they are on top of `parent`, or returns `parent` when nothing differs. */
  async snapshot(parent: string): Promise<string> {
    this.#untouched = false;
    // What is left of a deleted folder would read as the deletion of every file.
    if (!this.#isHeld()) throw new WorkspaceLost();
    const { copied = [], installed } = this.#slot.state;
    const omit = [...copied, ...(installed?.paths ?? []), ...(installed?.generated ?? [])];
    return this.#context.store.commitTree(await this.#tree.writeTree(parent, omit), parent);
  }
}
