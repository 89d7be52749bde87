import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { createMask, type Mask, secretValues } from '../secrets/mask.ts';
import { CopiedFiles } from '../workspaces/copied-files.ts';

/** A larger file is data, not settings. */
const MAX_SETTINGS_BYTES = 256 * 1024;

/** Knows the secrets that a run's processes can print: those in the environment, and those in the copied files. */
export async function maskFor(repository: Repository, copy: string[]): Promise<Mask> {
  const texts: string[] = [];
  for (const path of await new CopiedFiles(repository, copy).paths()) {
    const file = join(repository.root, path);
    const found = await stat(file).catch(() => undefined);
    if (found?.isFile() && found.size <= MAX_SETTINGS_BYTES) texts.push(await readFile(file, 'utf8'));
  }
  return createMask(secretValues(process.env, texts));
}
