import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { connectionSecrets } from '../data/connection.ts';
import type { Repository } from '../git/repository.ts';
import type { Config } from '../model/config.ts';
import { createMask, type Mask, secretValues, settingsIn } from '../secrets/mask.ts';
import { CopiedFiles } from '../workspaces/copied-files.ts';

/** A larger file is data, not settings. */
const MAX_SETTINGS_BYTES = 256 * 1024;

/** What a run's processes are given, in the environment and in copied files: which are set, and which must be masked. */
export async function readSettings(
  repository: Repository,
  { copy, database }: Pick<Config, 'copy' | 'database'>,
): Promise<{ mask: Mask; variables: Set<string> }> {
  const texts: string[] = [];
  for (const path of await new CopiedFiles(repository, copy).paths()) {
    const file = join(repository.root, path);
    const found = await stat(file).catch(() => undefined);
    if (found?.isFile() && found.size <= MAX_SETTINGS_BYTES) texts.push(await readFile(file, 'utf8'));
  }
  const set = settingsIn(process.env, texts).filter(({ value }) => value !== '');
  return {
    mask: createMask([...secretValues(set), ...connectionSecrets(database)]),
    variables: new Set(set.map(({ name }) => name)),
  };
}
