import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

/** Reads a file that governs a run, by its path from the repository's root. A missing file gives nothing. */
export type ReadText = (path: string) => Promise<string | undefined>;

export const checkoutReader =
  (root: string): ReadText =>
  (path) =>
    readFile(resolve(root, path), 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return undefined;
      throw error;
    });
