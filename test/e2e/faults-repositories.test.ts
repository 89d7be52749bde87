import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { scratchRepository, writeFiles } from '../support/scratch.ts';
import { nodeTest, PROJECT, source, task, world } from '../support/world.ts';

const BRANCH = 'greenlit/plan';

async function runIn(it, cwd, plan = 'plan.md') {
  const { code, stdout, stderr } = await start(['run', plan], { cwd, env: it.env }).ended;
  expect(code, stderr + stdout).toBe(0);
}

test('a run starts from a subfolder of a detached, linked worktree, and any worktree carries it on', async () => {
  const it = await world();
  const linked = join(it.scratch, 'linked');
  it.git('worktree', 'add', '-q', '--detach', linked);
  it.git('-C', linked, 'commit', '-q', '--allow-empty', '-m', 'Detached');
  await runIn(it, join(linked, 'src'), '../plan.md');
  expect(it.git('log', '--format=%s', BRANCH)).toBe('Add word 1\nDetached\nStart');
  const spent = it.turns().length;
  await runIn(it, linked, join(it.root, 'plan.md'));
  it.git('worktree', 'remove', linked);
  await it.run(0);
  expect(it.turns()).toHaveLength(spent);
});

test.each([
  ['shallow', ['--depth=1']],
  ['blobless, sparse', ['--filter=blob:none', '--sparse']],
  ['treeless', ['--filter=tree:0']],
])('a %s clone lands whole trees', async (_, flags) => {
  const it = await world({ files: { 'old/gone.txt': 'only in history' } });
  it.commit({ 'old/gone.txt': null });
  it.git('config', 'uploadpack.allowFilter', 'true');
  const clone = join(it.scratch, 'clone');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  it.git('clone', '-q', ...identity, ...flags, pathToFileURL(it.root).href, clone);
  await runIn(it, clone);
  expect(it.git('-C', clone, 'diff', '--name-status', 'HEAD', BRANCH)).toBe('A\tsrc/w1.js\nA\ttest/w1.test.js');
  expect(it.git('-C', clone, 'status', '--porcelain')).toBe('');
  expect(existsSync(join(clone, 'src'))).toBe(!flags.includes('--sparse'));
});

test('submodules, odd names, symlinks, modes and line ends arrive intact, and no hook runs', async () => {
  const ODD = ['data/é "quoted" $(x).txt', 'data/line\nbreak', '-rf', ':(top)*'];
  let crlf;
  const it = await world({
    files: { 'kept.bat': 'as\r\ncommitted\r\n', 'run.sh': 'true\n' },
    agent(turn) {
      if (turn.phase !== 'green') return undefined;
      crlf = turn.read('src/greet.js').endsWith('\r\n');
      const report = turn.honest({ ...Object.fromEntries(ODD.map((name) => [name, 'odd'])), 'new.txt': 'a\r\nb\r\n' });
      symlinkSync('w1.js', join(turn.workspace, 'src/link.js'));
      chmodSync(join(turn.workspace, 'run.sh'), 0o755);
      return report;
    },
  });
  const library = scratchRepository({ 'lib.mjs': 'export const lib = () => 1;\n' });
  it.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'vendor/lib');
  it.commit({ 'test/lib.test.js': nodeTest('uses the submodule', '../vendor/lib/lib.mjs', 'lib()', 1) });
  it.git('config', 'core.autocrlf', 'true');
  for (const hook of ['pre-commit', 'commit-msg', 'post-checkout', 'reference-transaction', 'post-index-change']) {
    writeFiles(it.root, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch '${it.scratch}/hooked'\nexit 1\n` });
    chmodSync(join(it.root, '.git/hooks', hook), 0o755);
  }

  await it.run(0);
  const changed = it.git('diff', '--name-only', '-z', 'HEAD', BRANCH).split('\0').slice(0, -1);
  expect(changed.sort()).toEqual([...ODD, 'new.txt', 'run.sh', 'src/link.js', 'src/w1.js', 'test/w1.test.js'].sort());
  expect(it.git('ls-tree', '--format=%(objectmode)', BRANCH, 'run.sh', 'src/link.js')).toBe('100755\n120000');
  expect([crlf, it.landed('new.txt')]).toEqual([true, 'a\nb']);
  expect(existsSync(join(it.scratch, 'hooked'))).toBe(false);
});

test("in npm workspaces, a test loads its own checkout's sibling package", async () => {
  const manifest = (name, more) => JSON.stringify({ name, version: '1.0.0', type: 'module', ...more });
  const file = 'test/app.test.js';
  const it = await world({
    files: {
      'package.json': manifest('root', { workspaces: ['packages/*'], scripts: { test: 'node --test' } }),
      'packages/core/package.json': manifest('core', { main: 'index.js' }),
      'packages/core/index.js': "export const word = () => 'old';\n",
    },
    env: { npm_config_offline: 'true' },
    agent(turn) {
      if (!turn.writes) return undefined;
      if (turn.phase === 'red') turn.write({ [file]: nodeTest('sees core', 'core', 'word()', 'new') });
      else turn.write({ 'packages/core/index.js': "export const word = () => 'new';\n", ...source(1) });
      return { status: 'done', summary: 'Change core', tests: [{ file, name: 'sees core' }] };
    },
  });
  writeFiles(it.root, { 'node_modules/.keep': '' });
  symlinkSync('../packages/core', join(it.root, 'node_modules/core'));
  await it.run(0);
  expect((await it.task(1)).rounds).toBe(0);
  expect(readFileSync(join(it.root, 'packages/core/index.js'), 'utf8')).toContain('old');
});

test('a project in a subfolder is told the settings that make it run', async () => {
  const inWeb = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`my web/${path}`, text]));
  const file = 'my web/test/w1.test.js';
  const it = await world({
    plan: task(1).replace('src/', 'my web/src/'),
    files: { ...inWeb(PROJECT), 'package.json': null, 'src/greet.js': null, 'test/greet.test.js': null },
    agent(turn) {
      if (!turn.writes) return undefined;
      turn.write({ [file]: nodeTest('says w1', '../src/w1.js', 'word()', 'w1') });
      turn.write(inWeb(source(1, turn.phase === 'red' ? 'undefined' : undefined)));
      return { status: 'done', summary: 'Add word 1', tests: [{ file, name: 'says w1' }] };
    },
  });
  it.configure({ test: JSON.parse(/test: (".*")/.exec(await it.run(2))[1]) });
  await it.run(0);
  expect((await it.task(1)).gates).toContainEqual(expect.objectContaining({ name: 'red', result: 'pass' }));
});

test('with testJobs: 1, suites that share a port never meet', async () => {
  const port = 20_000 + (process.pid % 10_000);
  const holdsPort = `import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
test('holds the port', async () => {
  const server = createServer().listen(${port}, '127.0.0.1');
  await once(server, 'listening');
  await setTimeout(700);
  server.close();
});
`;
  const it = await world({
    plan: task(1) + task(2),
    files: { 'test/port.test.js': holdsPort },
    config: { testJobs: 1, limits: { rounds: 0 } },
  });
  expect(await it.run(0)).not.toMatch(/EADDRINUSE|flaky/i);
  expect(await it.states()).toEqual(['landed', 'landed']);
});
