import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { GreenlitError } from '../model/errors.ts';
import { commitFiles, type CommitFiles } from './commit-files.ts';
import { ObjectReader } from './object-reader.ts';
import { bindGit, type Git } from './run-git.ts';

const FATAL = 128;

/** The user's repository. Nothing here writes to it. */
export class Repository {
  readonly root: string;
  /** The git dir that all worktrees share. */
  readonly gitDir: string;
  readonly objectFormat: string;
  readonly git: Git;

  private constructor(root: string, gitDir: string, objectFormat: string) {
    this.root = root;
    this.gitDir = gitDir;
    this.objectFormat = objectFormat;
    this.git = bindGit({ cwd: root });
  }

  static async open(cwd: string): Promise<Repository> {
    const query = [
      'rev-parse',
      '--path-format=absolute',
      '--show-toplevel',
      '--git-common-dir',
      '--show-object-format',
    ];
    const { exitCode, text, stderr } = await bindGit({ cwd })(query, { answers: [FATAL] });
    if (exitCode !== 0) {
      throw new GreenlitError('no-repository', `${cwd} is not in a git repository's checkout (${stderr.trim()})`, {
        hint: "Run the command in your project's folder, or start a repository with `git init`.",
      });
    }
    const [root = '', gitDir = '', objectFormat = ''] = text.split('\n');
    // rev-parse echoes an option that it does not know.
    if (root.startsWith('--')) throw gitTooOld();
    return new Repository(root, gitDir, objectFormat);
  }

  /** git knows this tree whether or not it is stored. */
  get emptyTree(): string {
    return createHash(this.objectFormat).update('tree 0\0').digest('hex');
  }

  /** git with the user's refs, that sees a store's objects too and writes only there. */
  withObjectsOf(store: string): Git {
    return bindGit({ cwd: this.root, env: { GIT_OBJECT_DIRECTORY: join(store, 'objects') } });
  }

  async head(): Promise<string> {
    const commit = await this.tip('HEAD');
    if (commit) return commit;
    throw new GreenlitError('no-commit', 'The repository has no commit to start from.', {
      hint: 'Make one first: git commit --allow-empty -m "Start"',
    });
  }

  async requireIdentity(): Promise<void> {
    const ask = (who: string): ReturnType<Git> =>
      this.git(['-c', 'user.useConfigOnly=true', 'var', `GIT_${who}_IDENT`], { answers: [FATAL] });
    const answers = await Promise.all([ask('AUTHOR'), ask('COMMITTER')]);
    if (answers.every(({ exitCode }) => exitCode === 0)) return;
    throw new GreenlitError('no-identity', 'git has no identity (user.name and user.email) to commit with.', {
      hint: 'Set one: git config --global user.name "Your Name" && git config --global user.email you@example.com',
    });
  }

  /** git cannot have both a branch `greenlit` and branches under `greenlit/`. */
  async requireRoomForBranches(): Promise<void> {
    if (!(await this.tip('refs/heads/greenlit'))) return;
    throw new GreenlitError('branch-in-the-way', 'Your branch "greenlit" keeps git from making greenlit/<name>.', {
      hint: 'Rename it: git branch -m greenlit greenlit-old',
    });
  }

  /** The ref of this name, or those under it. */
  async refs(prefix: string): Promise<string[]> {
    return (await this.git(['for-each-ref', '--format=%(refname)', prefix])).text.split('\n').filter(Boolean);
  }

  /** Staged, modified and untracked paths. A folder with no tracked file is one path, ending in a slash. */
  async uncommittedPaths(): Promise<string[]> {
    const { fields } = await this.git(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal']);
    return [...new Set(fields.map((entry) => entry.slice('XY '.length)))];
  }

  async tip(ref: string): Promise<string | undefined> {
    const query = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
    return (await this.git(query, { answers: [1] })).text || undefined;
  }

  async worktrees(): Promise<{ path: string; branch?: string }[]> {
    const worktrees: { path: string; branch?: string }[] = [];
    for (const field of (await this.git(['worktree', 'list', '--porcelain', '-z'])).fields) {
      if (field.startsWith('worktree ')) worktrees.push({ path: field.slice('worktree '.length) });
      if (field.startsWith('branch ')) worktrees.at(-1)!.branch = field.slice('branch '.length);
    }
    return worktrees;
  }

  /** The worktree that has this branch checked out. */
  async checkedOutAt(ref: string): Promise<string | undefined> {
    return (await this.worktrees()).find(({ branch }) => branch === ref)?.path;
  }

  files(commit: string): Promise<CommitFiles> {
    return commitFiles(this.git, new ObjectReader({ cwd: this.root }), commit);
  }
}

export function gitTooOld(): GreenlitError {
  return new GreenlitError('git-failed', 'This git is too old: merging without a checkout needs 2.38 or later.', {
    hint: 'Install a newer git, and check it with `git --version`.',
  });
}
