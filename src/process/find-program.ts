import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** The path that a shell would run for this name, without running it. */
export function findProgram(
  name: string,
  cwd: string = process.cwd(),
  searchPath: string = process.env.PATH ?? '',
): string | undefined {
  const folders = name.includes('/') ? [cwd] : searchPath.split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
