import { chmodSync, lstatSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, sep } from 'node:path';

/** Removes a path if it exists, even where a tool left folders read-only, as Go does in its module cache. */
export async function remove(path: string | Buffer): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return;
    const bytes = Buffer.from(path);
    chmodSync(Buffer.from(dirname(bytes.toString('latin1')), 'latin1'), 0o755);
    unlock(bytes);
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

function unlock(path: Buffer): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(path, 0o755);
  for (const name of readdirSync(path, 'buffer')) unlock(Buffer.concat([path, Buffer.from(sep), name]));
}
