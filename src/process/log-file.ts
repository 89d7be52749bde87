import { appendFileSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Mask } from '../secrets/mask.ts';

const FLUSH_CHARS = 64 * 1024;

/** Gives `use` a way to append lines to a file. Lines that arrive together are written together. */
export async function withLogFile<T>(
  path: string,
  mask: Mask,
  use: (log: (line: string) => void) => Promise<T>,
): Promise<T> {
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, 'a');
  let pending = '';
  let failure: unknown;
  const flush = (): void => {
    try {
      if (pending) appendFileSync(descriptor, mask(pending));
    } catch (error) {
      failure = error;
    }
    pending = '';
  };
  try {
    const result = await use((line) => {
      if (!pending) queueMicrotask(flush);
      pending += `${line}\n`;
      if (pending.length > FLUSH_CHARS) flush();
    });
    flush();
    if (failure) throw failure;
    return result;
  } finally {
    flush();
    closeSync(descriptor);
  }
}
