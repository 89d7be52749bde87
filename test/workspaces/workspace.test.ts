import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isolatedRepository } from '../git/open.ts';
import { writeFiles } from '../support/scratch.ts';
import { openPool, read } from './open.ts';

const shell = (project, workspace, script) =>
  execFileSync('sh', ['-ec', script], {
    cwd: workspace.path,
    env: project.env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
const listing = (workspace) =>
  readdirSync(workspace.path, { recursive: true })
    .filter((path) => !/^\.git(\/|$)/.test(path))
    .sort();
const NESTED = 'git init -q && git add -A && git -c user.name=A -c user.email=a@example.invalid commit -qm nested';

test('a checkout undoes whatever was left behind, and rewrites only what differs', async () => {
  const project = isolatedRepository({
    '.gitignore': 'ignored\n',
    same: '1',
    'src/a': '1\n',
    'lib/b': '1',
    'ro/c': '1',
    file: '1',
  });
  const { checkedOut } = await openPool(project);
  const workspace = await checkedOut('gate', 'check');
  const [clean, { ctimeMs }] = [listing(workspace), statSync(join(workspace.path, 'same'))];
  writeFiles(project.scratch, { 'outside/b': 'precious', 'outside/more': 'precious' });
  shell(
    project,
    workspace,
    `git checkout -qb mine; echo 2 > src/a; git commit -qam mine; echo 3 > src/a; git stash -q; git config core.bare true
     echo '* eol=crlf' > .gitattributes; (cd src; ${NESTED}); mkdir -p ignored/deep empty; touch ignored/deep/x ro/stray
     rm -r lib file; ln -s '${project.scratch}/outside' lib; mkdir file; touch file/x
     touch "$(printf 'not utf8 \\377')" || true; chmod 555 ignored/deep; chmod 0 ro; touch .git/index.lock ../indexes/index.lock`,
  );
  await workspace.checkout(project.base, 'label');
  expect(listing(workspace)).toEqual(clean);
  expect([read(workspace, 'src/a'), read(workspace, 'lib/b'), workspace.label()]).toEqual(['1\n', '1', 'label']);
  expect(statSync(join(workspace.path, 'ro')).mode & 0o700).toBe(0o700);
  expect(statSync(join(workspace.path, 'same')).ctimeMs).toBe(ctimeMs);
  expect(readdirSync(join(project.scratch, 'outside'))).toEqual(['b', 'more']);
  expect(shell(project, workspace, 'git status -s; git stash list; git remote; git log --all --format=%H')).toBe(
    project.base,
  );
});

test("a snapshot takes the files as they are, whatever the agent's git says, and runs nothing of it", async () => {
  const project = isolatedRepository({
    same: '1',
    hidden: '1',
    gone: '1',
    tool: '1',
    'folder/a': '1',
    file: '1',
    repo: '1',
  });
  const { checkedOut, changes } = await openPool(project);
  const workspace = await checkedOut('writer', 'task');
  expect(await workspace.snapshot(project.base)).toBe(project.base);
  shell(
    project,
    workspace,
    `git update-index --assume-unchanged hidden; cp -p hidden times; printf 2 > hidden; touch -r times hidden; rm times
     echo excluded >> .git/info/exclude; touch excluded ':(odd) *"é'; rm -r gone folder file repo; ln -s same folder; chmod +x tool
     mkdir file repo app; touch file/a repo/a app/a; (cd app; ${NESTED}); (cd repo; ${NESTED})
     echo '* filter=run' > .gitattributes; git config filter.run.clean 'touch ran'; git config core.fsmonitor 'touch ran'`,
  );
  expect(await changes(workspace)).toEqual([
    'added .gitattributes',
    'added :(odd) *"é',
    'added app/a',
    'added excluded',
    'deleted file',
    'added file/a',
    'added folder',
    'deleted folder/a',
    'deleted gone',
    'modified hidden',
    'deleted repo',
    'added repo/a',
    'modified tool',
  ]);
  expect(existsSync(join(workspace.path, 'ran'))).toBe(false);
  expect(await workspace.snapshot(project.base)).toBe(await workspace.snapshot(project.base));
});

test("a snapshot leaves out tools' output and what the user ignores, but not tracked files or source", async () => {
  const project = isolatedRepository({ 'Cargo.toml': '', 'fixture/node_modules/a': '1' });
  writeFiles(project.root, { '.git/info/exclude': 'local\n' });
  writeFiles(project.env.HOME, { '.config/git/ignore': 'global\n' });
  const { checkedOut, changes } = await openPool(project);
  const workspace = await checkedOut('writer', 'task');
  const junk = ['node_modules/a', 'p/__pycache__/a', 'target/a', 'env/pyvenv.cfg', 'env/lib/a', 'local', 'global'];
  writeFiles(workspace.path, Object.fromEntries(junk.map((path) => [path, ''])));
  writeFiles(workspace.path, { '.gitignore': '!node_modules\n', 'src/target/a': '', 'fixture/node_modules/a': '2' });
  expect(await changes(workspace)).toEqual([
    'added .gitignore',
    'modified fixture/node_modules/a',
    'added src/target/a',
  ]);
});

test('copied files are fresh at each checkout, never committed, and kept from reviewers and symlinks', async () => {
  const project = isolatedRepository({ '.gitignore': '.env\n' });
  writeFiles(project.root, { '.env': 'secret', 'api/.env': 'api', other: '' });
  const { checkedOut, changes } = await openPool(project, { copy: ['**/.env'] });
  const workspace = await checkedOut('writer', 'task');
  expect(read(workspace, 'api/.env')).toBe('api');
  const outside = join(project.scratch, 'outside');
  mkdirSync(outside);
  rmSync(join(workspace.path, 'api'), { recursive: true });
  symlinkSync(outside, join(workspace.path, 'api'));
  writeFiles(workspace.path, { '.gitignore': null, '.env': 'edited' });
  expect(await changes(workspace)).toEqual(['deleted .gitignore', 'added api']);
  await workspace.checkout(await workspace.snapshot(project.base));
  expect([read(workspace, '.env'), readdirSync(outside)]).toEqual(['secret', []]);
  expect(listing(await checkedOut('reviewer', 'review'))).toEqual(['.gitignore']);
});

test('pushes are turned away', async () => {
  const project = isolatedRepository({ a: '1' });
  const remote = join(project.scratch, 'remote.git');
  project.git('init', '-q', '--bare', remote);
  const workspace = await (await openPool(project)).checkedOut('writer', 'task');
  for (const address of [remote, `file://${remote}`, project.root]) {
    expect(() => shell(project, workspace, `git push --no-verify '${address}' HEAD:refs/heads/x`)).toThrow(
      'greenlit-never-pushes',
    );
  }
  expect(() => shell(project, workspace, `git config remote.r.pushurl '${remote}'; git push r HEAD`)).toThrow(
    'cannot push',
  );
  expect(project.git('-C', remote, 'for-each-ref')).toBe('');
});

test("line ends and filters follow the user's settings", async () => {
  const project = isolatedRepository({ '.gitattributes': '*.up filter=case\n', text: 'a\n', 'a.up': 'a' });
  project.git('config', 'core.autocrlf', 'true');
  project.git('config', 'filter.case.smudge', 'tr "a-z" "A-Z"');
  project.git('config', 'filter.case.clean', 'tr "A-Z" "a-z"');
  const { checkedOut, store } = await openPool(project);
  const workspace = await checkedOut('writer', 'task');
  expect([read(workspace, 'text'), read(workspace, 'a.up'), shell(project, workspace, 'git status -s')]).toEqual([
    'a\r\n',
    'A',
    '',
  ]);
  writeFiles(workspace.path, { text: 'b\r\n', 'a.up': 'B' });
  const { read: stored } = await store.files(await workspace.snapshot(project.base));
  expect([await stored('text'), await stored('a.up')]).toEqual(['b\n', 'b']);
});

test("submodules are filled from the user's copy, and their pins stay", async () => {
  const library = isolatedRepository({ code: 'pinned' });
  const project = isolatedRepository({ a: '1' });
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'vendor/lib');
  const commit = project.commit({});
  const { checkedOut, changes } = await openPool(project);
  const workspace = await checkedOut('writer', 'task', commit);
  expect(shell(project, workspace, 'cat vendor/lib/code; git status -s')).toBe('pinned');
  shell(project, workspace, `cd vendor/lib; echo edited > code; touch stray; ${NESTED}`);
  expect(await changes(workspace, commit)).toEqual([]);
  await workspace.checkout(commit);
  expect(shell(project, workspace, 'ls -A vendor/lib; cat vendor/lib/code')).toBe('code\npinned');
  await workspace.checkout(project.base);
  expect(listing(workspace)).toEqual(['a']);
});
