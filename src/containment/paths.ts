import { realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** Sandboxes go by real paths. The part of a path that does not exist yet stays as it is. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** A path as a person writes it in a setting. */
export const expandPath = (path: string, from: string): string => resolve(from, path.replace(/^~(?=\/|$)/, homedir()));

export const configHome = (): string => process.env.XDG_CONFIG_HOME || join(homedir(), '.config');

export const tempFolders = (): string[] => [...new Set([tmpdir(), '/tmp', '/var/tmp'].map(realPath))];
