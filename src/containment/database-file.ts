import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from './paths.ts';
import type { Rule } from './rules.ts';

/** SQLite makes its journal beside the file. So the folder is opened, and all else that is in it stays as it was. */
export function withDatabaseFile(rules: Rule[], file: string): Rule[] {
  const real = realPath(file);
  const folder = dirname(real);
  const own = ['', '-wal', '-shm', '-journal'].map((suffix) => real + suffix);
  const others = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isSymbolicLink())
    .map(({ name }) => join(folder, name))
    .filter((path) => !own.includes(path));
  return [...others.map((path): Rule => ({ path, access: 'read' })), ...rules, { path: folder, access: 'write' }];
}
