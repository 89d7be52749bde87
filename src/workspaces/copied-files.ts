import { constants, lstatSync, mkdirSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { GLOB_PATHSPECS } from '../git/run-git.ts';
import { EXCLUDE_TOOL_FOLDERS } from './tool-folders.ts';
import { foldersAbove } from './work-tree.ts';

/** The untracked files of the user's checkout that the `copy` key names. */
export class CopiedFiles {
  readonly #repository: Repository;
  readonly #globs: string[];
  #paths: string[] | undefined;

  constructor(repository: Repository, globs: string[]) {
    this.#repository = repository;
    this.#globs = globs;
  }

  /** Returns the paths that match. Where the checked-out commit has a path of its own, that stays. */
  async copyTo(folder: string): Promise<string[]> {
    this.#paths ??= await this.paths();
    for (const path of this.#paths) {
      const source = join(this.#repository.root, path);
      if (!statSync(source, { throwIfNoEntry: false })?.isFile() || !isFree(folder, path)) continue;
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      await copyFile(source, join(folder, path), constants.COPYFILE_FICLONE);
    }
    return this.#paths;
  }

  async paths(): Promise<string[]> {
    if (this.#globs.length === 0) return [];
    const pathspecs = this.#globs.map((glob) => `:(glob)${posix.join('.', glob)}`);
    const query = ['ls-files', '-z', '--others', ...EXCLUDE_TOOL_FOLDERS, '--', ...pathspecs];
    return (await this.#repository.git(query, { env: GLOB_PATHSPECS })).fields;
  }
}

// A committed symlink on the way would carry the copy out of the workspace.
function isFree(folder: string, path: string): boolean {
  const at = (part: string): ReturnType<typeof lstatSync> => lstatSync(join(folder, part), { throwIfNoEntry: false });
  return foldersAbove(path).every((part) => at(part)?.isDirectory() ?? true) && !at(path);
}
