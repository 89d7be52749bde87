import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import type { Launcher } from '../process/supervisor.ts';
import { CopiedFiles } from './copied-files.ts';
import { Templates } from './dependencies/templates.ts';
import { Slot, type WorkspaceKind } from './slot.ts';
import { Workspace, type WorkspaceContext } from './workspace.ts';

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

/**
 * A repository's workspaces, shared by all its runs. A lease is a symlink whose target names the holder: making one
 * both claims the name and records who did in a single step, so neither a rival nor a crash can come between.
 */
export class WorkspacePool {
  readonly #folder: string;
  readonly #leases: string;
  readonly #run: string;
  readonly #context: WorkspaceContext;

  constructor({ run, copy, cacheFolder = envPaths('greenlit', { suffix: '' }).cache, ...options }: PoolOptions) {
    const folder = join(cacheFolder, 'workspaces', digest(options.repository.gitDir));
    mkdirSync(join(folder, 'leases'), { recursive: true, mode: 0o700 });
    // Test runners report real paths, and callers compare them with a workspace's.
    this.#folder = realpathSync(folder);
    this.#leases = join(this.#folder, 'leases');
    this.#run = digest(run);
    this.#context = {
      ...options,
      copiedFiles: new CopiedFiles(options.repository, copy),
      templates: new Templates(join(this.#folder, 'templates')),
    };
  }

  /** The same owner gets the same folder, untouched, until it is released, across crashes too. */
  async lease(kind: WorkspaceKind, owner: string): Promise<Workspace> {
    const holder = this.#holder(owner);
    const held = this.#ownLeases().find((lease) => lease.holder === holder && lease.name.startsWith(`${kind}-`));
    return new Workspace(kind, this.#slot(held?.name ?? this.#claim(kind, holder)), this.#context);
  }

  async release(owner: string): Promise<void> {
    for (const { name, holder } of this.#ownLeases()) if (holder === this.#holder(owner)) this.#free(name);
  }

  /** Frees this run's leases except those of these owners. */
  async releaseAllBut(owners: string[]): Promise<void> {
    const kept = new Set(owners.map((owner) => this.#holder(owner)));
    for (const { name, holder } of this.#ownLeases()) if (!kept.has(holder)) this.#free(name);
  }

  #holder(owner: string): string {
    return `${this.#run}-${digest(owner)}`;
  }

  #slot(name: string): Slot {
    return new Slot(join(this.#folder, name));
  }

  #claim(kind: WorkspaceKind, holder: string): string {
    for (let number = 1; ; number++) {
      try {
        symlinkSync(holder, join(this.#leases, `${kind}-${number}`));
        return `${kind}-${number}`;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  }

  #free(name: string): void {
    this.#slot(name).update({ label: undefined, unverified: true });
    rmSync(join(this.#leases, name), { force: true });
  }

  #ownLeases(): { name: string; holder: string }[] {
    return readdirSync(this.#leases).flatMap((name) => {
      try {
        const holder = readlinkSync(join(this.#leases, name));
        return holder.startsWith(this.#run) ? [{ name, holder }] : [];
      } catch (error) {
        // Another run has just released it.
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
        throw error;
      }
    });
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
