import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** The text of a file in a workspace. Empty when the test command removed it, or never made it. */
export function readSource(folder: string, path: string): string {
  const full = resolve(folder, path);
  return existsSync(full) ? readFileSync(full, 'utf8') : '';
}
