import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { writeFiles } from '../support/scratch.ts';
import { isolatedRepository } from './open.ts';

test('opens from a subfolder of a linked worktree, whatever GIT_DIR says', async () => {
  const { root, scratch, git, base } = isolatedRepository({ 'src/a.js': 'a' });
  const linked = join(scratch, 'linked');
  git('worktree', 'add', '-qb', 'side', linked);
  vi.stubEnv('GIT_DIR', join(scratch, 'nowhere'));
  const repository = await Repository.open(join(linked, 'src'));
  expect(repository).toMatchObject({ root: linked, gitDir: join(root, '.git') });
  expect(await repository.tip('refs/heads/side')).toBe(base);
  expect(await repository.tip('refs/heads/none')).toBeUndefined();
  expect(await repository.checkedOutAt('refs/heads/main')).toBe(root);
  expect(await repository.checkedOutAt('refs/heads/mai')).toBeUndefined();
});

test('names a missing repository, commit and identity', async () => {
  const { root, scratch, git } = isolatedRepository();
  await expect(Repository.open(scratch)).rejects.toMatchObject({ code: 'no-repository' });
  const repository = await Repository.open(root);
  await repository.requireIdentity();
  git('config', '--unset', 'user.email');
  await expect(repository.requireIdentity()).rejects.toMatchObject({ code: 'no-identity' });
  git('checkout', '-q', '--orphan', 'unborn');
  await expect(repository.head()).rejects.toMatchObject({ code: 'no-commit' });
});

test('lists uncommitted paths without writing the index', async () => {
  const { root, git } = isolatedRepository({ old: 'moved', edited: '1', touched: 'same' });
  git('mv', 'old', 'new');
  writeFiles(root, { edited: '22', 'odd "é"\nname': '' });
  utimesSync(join(root, 'touched'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));
  const paths = await (await Repository.open(root)).uncommittedPaths();
  expect(paths.sort()).toEqual(['edited', 'new', 'odd "é"\nname', 'old']);
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test("reads a commit's files exactly", async () => {
  const { root, base } = isolatedRepository({ 'a/b.txt': 'é\n\n', empty: '' });
  const files = await (await Repository.open(root)).files(base);
  expect(files.paths).toEqual(['a/b.txt', 'empty']);
  expect(await Promise.all(['a/b.txt', 'empty', 'a'].map(files.read))).toEqual(['é\n\n', '', undefined]);
});
