import type { Git } from '../git/run-git.ts';

const KEY = 'Greenlit-Evidence';
const field = (key: string): string => `%(trailers:key=${key},valueonly,separator=%x2C)`;

/** A commit that says that it adds a bundle. */
export interface Vouching {
  commit: string;
  parent: string | undefined;
  tasks: string[];
  id: string;
  seal: string;
}

export const evidenceTrailer = (id: string, seal: string): string => `${KEY}: ${id} ${seal}`;

/** Newest first. A tip is anything that `git rev-list` takes. */
export async function vouchingCommits(git: Git, tips: string[]): Promise<Vouching[]> {
  const format = `--format=%H%x09%P%x09${field(KEY)}%x09${field('Greenlit-Task')}`;
  const query = ['rev-list', '--date-order', '--no-commit-header', `--grep=^${KEY}: `, format, '--ignore-missing'];
  const { text } = await git([...query, ...tips, '--']);
  return text.split('\n').flatMap((line) => {
    const [, commit = '', parent, id = '', seal, tasks = ''] =
      /^(\w+)\t(\w+)?[\w ]*\t(\w[\w.-]*) (\w{64})\t(.*)$/.exec(line) ?? [];
    return seal ? [{ commit, parent, id, seal, tasks: tasks.split(', ') }] : [];
  });
}
