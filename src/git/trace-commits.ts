import type { Change } from '../model/work.ts';
import type { Git } from './run-git.ts';

const FORMAT = '--format=%H%x09%P%x09%at %ae%x09%(trailers:key=Greenlit-Task,valueonly,separator=%x2C)%x09%s';

/** Those of `commits` that none of `tips` descends from. A tip is anything that `git rev-list` takes. */
export async function missingFrom(git: Git, commits: string[], tips: string[]): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const query = ['rev-list', '--ignore-missing', '--stdin', '--not', ...tips, '--'];
  const strays = new Set((await git(query, { input: `${commits.join('\n')}\n` })).text.split('\n'));
  return new Set(commits.filter((commit) => strays.has(commit)));
}

/** What became of these commits in the history of `tips` since `base`, if they were rebased, amended or picked. */
export async function findRewritten(
  git: Git,
  commits: string[],
  { base, tips }: { base: string; tips: string[] },
): Promise<Map<string, Change>> {
  const [originals, history] = await Promise.all([
    marked(git, ['--no-walk', ...commits]),
    marked(git, ['--ignore-missing', ...tips, `^${base}`]),
  ]);
  const byMark = new Map(history.map(({ mark, change }) => [mark, change]));
  return new Map(originals.flatMap(({ mark, change }) => (byMark.has(mark) ? [[change.head, byMark.get(mark)!]] : [])));
}

/** Whether merging `commit` would add nothing, as after a squash. */
export async function holdsWorkOf(git: Git, holder: string, commit: string): Promise<boolean> {
  const [merged, own] = await Promise.all([
    git(['merge-tree', '--write-tree', '--allow-unrelated-histories', holder, commit], { answers: [1] }),
    git(['rev-parse', `${holder}^{tree}`]),
  ]);
  return merged.text === own.text;
}

// A rewritten commit keeps its author and the author's time.
async function marked(git: Git, revisions: string[]): Promise<{ mark: string; change: Change }[]> {
  const { text } = await git(['rev-list', '--no-commit-header', FORMAT, ...revisions, '--']);
  return text.split('\n').map((line) => {
    const [head = '', parents = '', author, task, subject] = line.split('\t');
    return { mark: `${author} ${task || subject}`, change: { base: parents.split(' ')[0] || head, head } };
  });
}
