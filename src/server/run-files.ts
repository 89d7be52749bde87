import { open, realpath } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import type { RunFolder } from '../api/run-folder.ts';
import { readSettings } from '../api/settings.ts';
import { loadConfig } from '../config/index.ts';
import { DIFF_TREE } from '../git/changed-files.ts';
import { bindGit } from '../git/run-git.ts';
import type { Diff, LogPage } from '../model/dashboard.ts';
import type { Change } from '../model/work.ts';
import type { Mask } from '../secrets/mask.ts';
import { plain } from '../terminal/screen.ts';

const PAGE_BYTES = 64 * 1024;
/** The most bytes of a character that can follow its first. */
const OVERHANG = 3;
const DIFF_CHARS = 1_000_000;

/** A page of a log or a prompt, the last by default. Undefined for anything else, and for all outside the folder. */
export async function readLog(folder: string, path: string, wanted = Infinity): Promise<LogPage | undefined> {
  const file = await realpath(resolve(folder, path)).catch(() => '');
  if (!file.startsWith((await realpath(folder)) + sep) || !/\.(log|txt|prompt\.md)$/.test(file)) return undefined;
  const handle = await open(file);
  try {
    const pages = Math.max(1, Math.ceil((await handle.stat()).size / PAGE_BYTES));
    const page = Math.min(wanted, pages);
    const buffer = Buffer.alloc(PAGE_BYTES + OVERHANG);
    const { bytesRead } = await handle.read({ buffer, position: (page - 1) * PAGE_BYTES });
    // A character belongs to the page that its first byte is on.
    const boundary = (at: number): number =>
      at < bytesRead && buffer[at]! >> 6 === 2 && at % PAGE_BYTES < OVERHANG ? boundary(at + 1) : at;
    return {
      text: plain(buffer.toString('utf8', boundary(0), Math.min(bytesRead, boundary(PAGE_BYTES)))),
      page,
      pages,
    };
  } finally {
    await handle.close();
  }
}

/** Hides what the run's own logs hide. */
export async function maskOf(run: RunFolder): Promise<Mask> {
  // The pinned config leaves out a database's connection, so it serves only while today's cannot be read.
  const config = await loadConfig(run.repository.root).catch(() => run.pinned()!.config);
  return (await readSettings(run.repository, config)).mask;
}

export async function readDiff({ store }: RunFolder, { base, head }: Change, mask: Mask): Promise<Diff> {
  const git = bindGit({ cwd: store, env: { GIT_DIR: store } });
  const text = mask((await git([...DIFF_TREE, '-p', base, head, '--'])).bytes.toString());
  const cut = text.length > DIFF_CHARS;
  return { text: cut ? text.slice(0, text.lastIndexOf('\n', DIFF_CHARS)) : text, cut };
}
