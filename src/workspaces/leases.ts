import { mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createHash } from 'node:crypto';
import envPaths from 'env-paths';
import type { Repository } from '../git/repository.ts';

export const shortDigest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

export const defaultCacheFolder = (): string => envPaths('greenlit', { suffix: '' }).cache;

/**
 * Who holds which of a repository's workspaces. A lease is a symlink whose target names the holder: making one both
 * claims the name and records who did in a single step, so neither a rival nor a crash can come between.
 */
export class Leases {
  /** Holds the workspaces. */
  readonly folder: string;
  readonly #links: string;

  constructor(repository: Repository, cacheFolder = defaultCacheFolder()) {
    const folder = join(cacheFolder, 'workspaces', shortDigest(repository.gitDir));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Test runners report real paths, and callers compare them with a workspace's.
    this.folder = realpathSync(folder);
    this.#links = join(this.folder, 'leases');
  }

  /** False when it is taken. */
  claim(name: string, holder: string): boolean {
    try {
      symlinkSync(holder, join(this.#restored(), name));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  }

  holderOf(name: string): string | undefined {
    try {
      return readlinkSync(join(this.#links, name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  all(): { name: string; holder: string }[] {
    return readdirSync(this.#restored()).map((name) => ({ name, holder: this.holderOf(name) ?? '' }));
  }

  free(name: string): void {
    rmSync(join(this.#links, name), { force: true });
  }

  // A cache may be emptied at any moment.
  #restored(): string {
    mkdirSync(this.#links, { recursive: true, mode: 0o700 });
    return this.#links;
  }
}
