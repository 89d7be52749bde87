import { execFileSync } from 'node:child_process';

export const git = (cwd, ...args) =>
  execFileSync('git', ['--literal-pathspecs', ...args], { cwd, encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' });

/** A commit's changes against its first parent: each path, with its text before and after where it exists. */
export function changesOf(cwd, commit) {
  const range = ['--no-renames', `${commit}^`, commit];
  const listing = git(cwd, 'diff', '--name-status', '-z', '--ignore-submodules', ...range);
  return [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status, path]) => ({
    path,
    before: status === 'A' ? undefined : git(cwd, 'show', `${commit}^:${path}`),
    after: status === 'D' ? undefined : git(cwd, 'show', `${commit}:${path}`),
  }));
}
