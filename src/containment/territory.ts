import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { expandPath, realPath } from './paths.ts';

/** What belongs to the user's repository, wherever it lies. */
export interface Territory {
  /** The checkout, linked worktrees, the git dir, the hooks folder and remotes on this machine. */
  folders: string[];
  /** Every file that git reads settings from. */
  settings: string[];
  /** The files that `credential-store` is told to use. */
  credentialStores: string[];
}

export async function territoryOf({ root, gitDir, git }: Repository): Promise<Territory> {
  const [worktrees, config] = await Promise.all([
    git(['worktree', 'list', '--porcelain', '-z']),
    git(['config', '--list', '--show-origin', '-z']),
  ]);
  const matches = (fields: string[], pattern: RegExp): string[] =>
    fields.flatMap((field) => pattern.exec(field)?.[1] ?? []).map((path) => expandPath(path, root));
  const existing = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map(realPath))];
  const remotes = matches(config.fields, /^remote\..*\.(?:push)?url\n(?:file:\/\/)?(.+)/s);
  return {
    folders: existing([
      root,
      gitDir,
      ...matches(worktrees.fields, /^worktree (.+)/s),
      ...matches(config.fields, /^core\.hookspath\n(?!\/dev\/null)(.+)/s),
      // git tries a remote's path with this ending too.
      ...remotes.flatMap((path) => [path, `${path}.git`]),
    ]),
    settings: existing([resolve(gitDir, 'config'), ...matches(config.fields, /^file:(?!\/dev\/null)(.+)/s)]),
    credentialStores: matches(config.fields, /^credential\..*helper\nstore .*--file[= ]["']?([^"']+)/),
  };
}
