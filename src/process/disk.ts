import { statfsSync } from 'node:fs';
import { GreenlitError } from '../model/errors.ts';

/** A write that did not fit leaves a little free. */
const LAST_BYTES = 256 * 1024;
/** As Node, the C library and SQLite say it. */
const NO_SPACE = /\b(ENOSPC|EDQUOT)\b|No space left on device|Dis[ck] quota exceeded|database or disk is full/;

const diskFull = (message: string, cause?: unknown): GreenlitError =>
  new GreenlitError('disk-full', message, {
    hint: 'Free some space, then run the same command again. Finished work is kept.',
    cause,
  });

function isFull(folder: string): boolean {
  try {
    const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
    // Some file systems report no size, or no count of files.
    return (blocks > 0 && bavail * bsize < LAST_BYTES) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}

/** The fault to stop with, if one of these folders has no room left. */
export function lackOfSpace(folders: string[], cause?: unknown): GreenlitError | undefined {
  const full = folders.find(isFull);
  return full === undefined ? undefined : diskFull(`The disk that holds ${full} is full.`, cause);
}

/** Programs report a full disk in many ways, some of which do not name it. */
export function blameFullDisk(error: unknown, folders: string[]): unknown {
  if (!(error instanceof Error) || (error instanceof GreenlitError && error.code === 'disk-full')) return error;
  // Any other fault of ours may quote a test's output, which can say anything.
  if (error instanceof GreenlitError && error.code !== 'git-failed') return lackOfSpace(folders, error) ?? error;
  const said = NO_SPACE.test(error.message) ? diskFull(`A disk is full. ${error.message}`, error) : error;
  return lackOfSpace(folders, error) ?? said;
}
