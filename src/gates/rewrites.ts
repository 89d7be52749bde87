import { lstatSync } from 'node:fs';
import { holdsTests } from './integrity/graft.ts';

const CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|c|cc|cpp|h|php|sh|swift)$/;
const MAX_LISTED = 500;

export const isCode = (path: string): boolean => CODE.test(path);

/** The tracked code and tests written since `since`. A program can put a file's text back, but not its ctime. */
export const rewrittenFiles = (workspace: string, paths: readonly string[], since: number): string[] =>
  paths
    .filter((path) => isCode(path) || holdsTests(path) === 'only')
    .filter((path) => changedAt(`${workspace}/${path}`) > since)
    .slice(0, MAX_LISTED);

function changedAt(path: string): number {
  try {
    return lstatSync(path).ctimeMs;
  } catch {
    return Infinity;
  }
}
