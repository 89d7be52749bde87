import type { Repository } from './repository.ts';

export interface Commit {
  id: string;
  parents: string[];
  message: string;
}

/** Oldest first. `query` is anything that `git rev-list` takes. */
export async function listCommits({ git }: Repository, query: string[]): Promise<Commit[]> {
  const format = ['--no-commit-header', '--format=%H %P%n%B%x00'];
  const { fields } = await git(['rev-list', '--reverse', '--topo-order', ...format, ...query, '--']);
  return fields.map((field) => {
    const [ids = '', ...lines] = field.trim().split('\n');
    const [id = '', ...parents] = ids.trim().split(' ');
    return { id, parents, message: lines.join('\n') };
  });
}

/** The last commit of `tip` that one of `others` has too. */
export async function mergeBase({ git }: Repository, tip: string, others: string[]): Promise<string | undefined> {
  return (await git(['merge-base', tip, ...others], { answers: [1] })).text || undefined;
}

/** The refs that stand for the default branch: the local one and the remote's. The current branch is not among them. */
export async function defaultBranchRefs(repository: Repository): Promise<string[]> {
  const ask = async (...args: string[]): Promise<string> => (await repository.git(args, { answers: [1] })).text;
  const [remote, configured, current] = await Promise.all([
    ask('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'),
    ask('config', 'init.defaultBranch'),
    ask('symbolic-ref', '--quiet', 'HEAD'),
  ]);
  for (const name of [remote.replace('refs/remotes/origin/', ''), 'main', 'master', configured].filter(Boolean)) {
    const refs = [`refs/heads/${name}`, `refs/remotes/origin/${name}`];
    const tips = await Promise.all(refs.map((ref) => repository.tip(ref)));
    if (tips.some(Boolean)) return refs.filter((ref, at) => tips[at] && ref !== current);
  }
  return [];
}
