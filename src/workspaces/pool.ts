import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import type { Launcher } from '../process/supervisor.ts';
import { CopiedFiles } from './copied-files.ts';
import { Templates } from './dependencies/templates.ts';
import { Leases, shortDigest } from './leases.ts';
import { Slot, type WorkspaceKind } from './slot.ts';
import { Workspace, type WorkspaceContext, WorkspaceLost } from './workspace.ts';

export type { Workspace, WorkspaceKind };

export interface PoolOptions {
  repository: Repository;
  store: Store;
  supervisor: Launcher;
  /** The run's name. */
  run: string;
  setup?: string;
  copy: string[];
  /** For each set-up command. */
  timeoutMs: number;
  cacheFolder?: string;
}

/** A repository's workspaces, shared by all its runs. */
export class WorkspacePool {
  readonly #leases: Leases;
  readonly #run: string;
  readonly #context: WorkspaceContext;
  /** What this process has leased, by holder. It outlives a deleted cache, so that no folder gets two users. */
  readonly #inUse = new Map<string, string>();

  constructor({ run, copy, cacheFolder, ...options }: PoolOptions) {
    this.#leases = new Leases(options.repository, cacheFolder);
    this.#run = shortDigest(run);
    this.#context = {
      ...options,
      copiedFiles: new CopiedFiles(options.repository, copy),
      templates: new Templates(join(this.#leases.folder, 'templates')),
    };
  }

  /** The same owner gets the same folder, untouched, until it is released, across crashes too. */
  async lease(kind: WorkspaceKind, owner: string): Promise<Workspace> {
    const holder = this.#holder(owner);
    const held = this.#ownLeases().find((lease) => lease.holder === holder && lease.name.startsWith(`${kind}-`));
    const name = held?.name ?? this.#claim(kind, holder);
    this.#inUse.set(holder, name);
    return new Workspace(kind, this.#slot(name), this.#context, () => this.#leases.holderOf(name) === holder);
  }

  /** Throws when a gate or a reviewer lost its folder while at work, since its verdict then means nothing. */
  async release(owner: string): Promise<void> {
    const holder = this.#holder(owner);
    const used = this.#inUse.get(holder);
    this.#inUse.delete(holder);
    const held = this.#ownLeases().filter((lease) => lease.holder === holder);
    for (const { name } of held) this.#free(name);
    if (held.length === 0 && used !== undefined && !used.startsWith('writer-')) throw new WorkspaceLost();
  }

  /** Frees this run's leases except those of these owners. */
  async releaseAllBut(owners: string[]): Promise<void> {
    const kept = new Set(owners.map((owner) => this.#holder(owner)));
    for (const { name, holder } of this.#ownLeases()) if (!kept.has(holder)) this.#free(name);
  }

  /** Changes when the cache is deleted. */
  cacheId(): string | undefined {
    this.#leases.claim('cache', randomUUID());
    return this.#leases.holderOf('cache');
  }

  #holder(owner: string): string {
    return `${this.#run}-${shortDigest(owner)}`;
  }

  #slot(name: string): Slot {
    return new Slot(join(this.#leases.folder, name));
  }

  #claim(kind: WorkspaceKind, holder: string): string {
    const taken = new Set(this.#inUse.values());
    for (let number = 1; ; number++) {
      const name = `${kind}-${number}`;
      if (!taken.has(name) && this.#leases.claim(name, holder)) return name;
    }
  }

  #free(name: string): void {
    this.#slot(name).update({ label: undefined, unverified: true });
    this.#inUse.delete(this.#leases.holderOf(name) ?? '');
    this.#leases.free(name);
  }

  #ownLeases(): { name: string; holder: string }[] {
    return this.#leases.all().filter(({ holder }) => holder.startsWith(this.#run));
  }
}
