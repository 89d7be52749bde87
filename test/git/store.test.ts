import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { writeFiles } from '../support/scratch.ts';
import { isolatedRepository, openStore } from './open.ts';

const REF = 'refs/heads/greenlit/plan';
const lines = (first, last) => `${first}\n2\n3\n4\n${last}\n`;

async function open(files = { file: lines(1, 5) }) {
  const scratch = isolatedRepository(files);
  const from = (start, changes) => {
    scratch.git('checkout', '-q', '--detach', start);
    return scratch.commit(changes);
  };
  return { ...scratch, ...(await openStore(scratch.root)), from };
}

test("applies only the change, from its own base, and leaves the user's objects alone", async () => {
  const { store, base, from, git } = await open();
  const predecessor = from(base, { unlanded: 'x' });
  const change = { base: predecessor, head: from(predecessor, { file: lines('one', 5) }) };
  const onto = from(base, { file: lines(1, 'five') });
  const objects = git('count-objects');
  const { commit, conflicts } = await store.apply(change, onto);
  expect(conflicts).toEqual([]);
  expect((await store.files(commit)).paths).toEqual(['file']);
  expect(await store.read(commit, 'file')).toBe(lines('one', 'five'));
  expect((await store.apply(change, onto)).commit).toBe(commit);
  expect((await store.apply(change, commit)).commit).toBe(commit);
  expect((await store.apply({ base, head: base }, onto)).commit).toBe(onto);
  expect(git('count-objects')).toBe(objects);
});

test('a conflict is named and keeps its markers', async () => {
  const { store, base, from } = await open({ 'a b': '1\n', gone: '1\n' });
  const head = from(base, { 'a b': 'theirs\n', gone: '2\n' });
  const { commit, conflicts } = await store.apply({ base, head }, from(base, { 'a b': 'ours\n', gone: null }));
  expect(conflicts).toEqual(['a b', 'gone']);
  expect(await store.read(commit, 'a b')).toMatch(/^<{7} .*\nours\n={7}\ntheirs\n>{7} /);
});

test('overlays literal paths, removing those that are absent', async () => {
  const { store, base, from } = await open({ '*.js': '1', 'a.js': '1', gone: '1' });
  const commit = await store.overlay(base, from(base, { '*.js': '2', 'a.js': '2', gone: null, 'd/new': '2' }), [
    '*.js',
    'gone',
    'd/new',
    'never',
  ]);
  const { paths, read } = await store.files(commit);
  expect(paths).toEqual(['*.js', 'a.js', 'd/new']);
  expect(await Promise.all(paths.map(read))).toEqual(['2', '1', '2']);
});

test('describes changed files, and .gitattributes hides no text', async () => {
  const { store, base, from } = await open({ old: 'moved\n', 'é.js': '1\n' });
  const head = from(base, {
    old: null,
    new: 'moved\n',
    'é.js': 'secret\n',
    bin: '\0\0',
    '.gitattributes': '* -diff\n',
  });
  expect((await store.changedFiles({ base, head })).slice(1)).toEqual([
    { path: 'bin', status: 'added', mode: '100644', size: 2, binary: true },
    { path: 'new', status: 'added', mode: '100644', size: 6, binary: false },
    { path: 'old', status: 'deleted', mode: '100644', size: 0, binary: false },
    { path: 'é.js', status: 'modified', mode: '100644', size: 7, binary: false },
  ]);
  const diff = await store.diff({ base, head }, { paths: ['é.js'] });
  expect(diff).toContain('+++ b/é.js\n@@ -1 +1 @@\n-1\n+secret\n');
  expect(diff).not.toContain('moved');
});

test('reads nothing but files of the commit', async () => {
  const { store, base } = await open({ 'd/.f': 'text' });
  expect(await store.read(base, './d/.f')).toBe('text');
  for (const path of ['', '.', 'd', 'd/', 'none', '../x', '/d/.f', 'd/.f\0', 'a\nblob\n']) {
    expect(await store.read(base, path)).toBeUndefined();
  }
});

test("publishes by compare-and-swap, as the user, past their hooks and a killed run's lock", async () => {
  const { store, root, base, from, git } = await open();
  const merged = await store.apply({ base, head: from(base, { a: '1' }) }, from(base, { b: '1' }));
  writeFileSync(join(root, '.git/hooks/reference-transaction'), '#!/bin/sh\ntouch ran; exit 1\n', { mode: 0o755 });
  const commit = await store.commitAsUser({ source: merged.commit, parent: base, message: '# Add a\n\nWhy.' });
  expect(await store.publish(REF, base, null)).toBe(true);
  expect(await store.publish(REF, commit, null)).toBe(false);
  expect(await store.publish(REF, commit, merged.commit)).toBe(false);
  writeFiles(root, { [`.git/${REF}.lock`]: '' });
  expect(await store.publish(REF, commit, base)).toBe(true);
  expect(await store.publish(REF, commit, base)).toBe(true);
  expect(git('log', '-1', '--format=%an %ce %P %B', REF)).toBe(`Test test@example.invalid ${base} # Add a\n\nWhy.`);
  expect(await store.publish('refs/greenlit/saved', merged.commit)).toBe(true);
  git('fsck', '--strict');
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test('signs when the user does, also through a conditional include', async () => {
  const { root, scratch, env, base, git } = isolatedRepository();
  const signer = join(scratch, 'signer');
  const script = 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo signature';
  writeFileSync(signer, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  writeFiles(env.HOME, {
    '.gitconfig': `[includeIf "gitdir:${root}/.git"]\npath = work`,
    work: `[commit]\ngpgSign\n[gpg]\nprogram = ${signer}`,
  });
  const { store } = await openStore(root);
  await store.publish(REF, await store.commitAsUser({ source: base, parent: base, message: 'Signed' }));
  expect(git('cat-file', 'commit', REF)).toContain('gpgsig signature');
});

test.each(['shallow', 'sha256'])('merges and publishes in a %s repository', async (kind) => {
  const origin = isolatedRepository({ a: '1' });
  origin.commit({ a: '2' });
  const root = join(origin.scratch, kind);
  if (kind === 'shallow') origin.git('clone', '-q', '--depth=1', `file://${origin.root}`, root);
  else origin.git('init', '-q', '--object-format=sha256', root);
  const git = (...args) => origin.git('-C', root, '-c', 'user.name=T', '-c', 'user.email=t@example.invalid', ...args);
  const [first, second, third] = ['x', 'y', 'z'].map((name) => {
    writeFiles(root, { [name]: name });
    git('add', '-A');
    git('commit', '-qm', name);
    return git('rev-parse', 'HEAD');
  });
  const { store } = await openStore(root);
  await store.publish(REF, (await store.apply({ base: second, head: third }, first)).commit, null);
  expect(git('diff', '--name-only', first, REF)).toBe('z');
  git('fsck', '--strict');
});

test('says when git is too old', async () => {
  const { root, scratch } = isolatedRepository();
  const script = `case "$*" in *" version") echo git version 2.34.1;; *) exec '${findProgram('git')}' "$@";; esac`;
  writeFileSync(join(scratch, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', scratch);
  await expect(openStore(root)).rejects.toMatchObject({ code: 'git-failed', message: expect.stringContaining('2.38') });
});

test('look-ups sent together each get their own answer, whatever the names and sizes', async () => {
  const files = { 'large.txt': 'line\n'.repeat(100_000), 'empty.txt': '', 'two\nlines.txt': 'odd', 'src/a.txt': 'a' };
  const { store, base } = await open(files);
  const paths = ['large.txt', 'no\nsuch file', 'empty.txt', 'src', 'two\nlines.txt', 'gone.txt', 'src/a.txt'];
  expect(await Promise.all(paths.map((path) => store.read(base, path)))).toEqual(paths.map((path) => files[path]));
});
