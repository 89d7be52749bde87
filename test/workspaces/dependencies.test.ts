import { existsSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectInstalls } from '../../src/workspaces/dependencies/toolchains.ts';
import { isolatedRepository } from '../git/open.ts';
import { writeFiles } from '../support/scratch.ts';
import { openPool, read } from './open.ts';

const monorepo = (scripts = {}) => ({
  '.npmrc': 'offline=true\nupdate-notifier=false\n',
  'package.json': JSON.stringify({ name: 'root', workspaces: ['lib'], scripts }),
  'lib/package.json': '{"name":"lib","version":"1.0.0"}',
});
const SETUP =
  'mkdir -p deps node_modules; cat package.json > deps/a; echo made > package-lock.json; echo >> package.json';

test('first set-ups install once, and each workspace gets a private copy that loads its own code', async () => {
  const { checkedOut, prepare, commands, changes } = await openPool(isolatedRepository(monorepo()));
  const workspaces = await Promise.all(['writer', 'gate', 'reviewer'].map((kind) => checkedOut(kind, kind)));
  for (const result of await Promise.all(workspaces.map(prepare))) expect(result).toEqual({ ok: true, env: {} });
  expect(commands).toHaveLength(1);
  for (const workspace of workspaces.slice(0, 2)) {
    expect(realpathSync(join(workspace.path, 'node_modules/lib'))).toBe(join(workspace.path, 'lib'));
    expect(statSync(join(workspace.path, 'node_modules/.package-lock.json')).nlink).toBe(1);
    expect(await changes(workspace)).toEqual([]);
  }
  expect(existsSync(join(workspaces[2].path, 'node_modules'))).toBe(false);

  const templates = join(workspaces[0].path, '../../templates');
  rmSync(join(templates, readdirSync(templates)[0], 'node_modules/lib'));
  const late = await checkedOut('gate', 'after the template was damaged');
  await prepare(late);
  expect([commands.length, existsSync(join(late.path, 'node_modules/lib'))]).toEqual([2, true]);
});

test('what install scripts make from the sources follows each checkout', async () => {
  const project = isolatedRepository({ ...monorepo({ prepare: 'cp source built' }), source: 'one' });
  const { checkedOut, prepare, changes } = await openPool(project);
  await prepare(await checkedOut('gate', 'first'));
  const next = project.commit({ source: 'two' });
  for (const owner of ['first', 'second']) {
    const workspace = await checkedOut('gate', owner, next);
    await prepare(workspace);
    expect([read(workspace, 'built'), await changes(workspace, next)]).toEqual(['two', []]);
  }
});

test("a gate's dependencies are restored after an edit, and only then", async () => {
  const project = isolatedRepository({ 'package.json': '{}' });
  const { checkedOut, prepare, commands, changes } = await openPool(project, { setup: SETUP });
  const after = async (files) => {
    writeFiles(gate.path, files);
    await prepare(await checkedOut('gate', 'check'));
    return commands.length;
  };
  const gate = await checkedOut('gate', 'check');
  await prepare(gate);
  expect(await changes(gate)).toEqual([]);
  expect(await after({ 'node_modules/.vite/results': '' })).toBe(1);
  expect(await after({ 'deps/a': '[]' })).toBe(2);
  expect(await after({ 'deps/added': '' })).toBe(3);
  expect(await after({ 'deps/a': null })).toBe(4);
  expect([readdirSync(join(gate.path, 'deps')), read(gate, 'deps/a')]).toEqual([['a'], '{}']);
});

test("a writer's dependencies last for one owner, and follow its manifests", async () => {
  const { pool, checkedOut, prepare, changes } = await openPool(isolatedRepository({ 'package.json': '{}' }), {
    setup: SETUP,
  });
  const writer = await checkedOut('writer', 'one');
  await prepare(writer);
  writeFiles(writer.path, { 'deps/a': 'edited' });
  await prepare(writer);
  expect(read(writer, 'deps/a')).toBe('edited');
  await pool.release('one');
  const next = await checkedOut('writer', 'two');
  await prepare(next);
  expect(read(next, 'deps/a')).toBe('{}');
  writeFiles(next.path, { 'package.json': '{"a":1}', 'package-lock.json': "the agent's" });
  await prepare(next);
  expect([read(next, 'deps/a'), read(next, 'package-lock.json')]).toEqual(['{"a":1}', "the agent's"]);
  expect(await changes(next)).toEqual(['added package-lock.json', 'modified package.json']);
});

test('a set-up that resumes among its own leftovers runs again after the next checkout', async () => {
  const project = isolatedRepository({ 'package.json': '{}' });
  const { pool, checkedOut, prepare } = await openPool(project, { setup: SETUP });
  writeFiles((await checkedOut('gate', 'check')).path, { 'deps/half': '' });
  await prepare(await pool.lease('gate', 'check'));
  const gate = await checkedOut('gate', 'check');
  await prepare(gate);
  expect(readdirSync(join(gate.path, 'deps'))).toEqual(['a']);
});

test('a failed set-up gives its command and the end of its output, and is tried again', async () => {
  const setup = 'echo why; exit 1';
  const { checkedOut, prepare } = await openPool(isolatedRepository(), { setup });
  const gate = await checkedOut('gate', 'check');
  for (const result of [await prepare(gate), await prepare(gate)])
    expect(result).toEqual({ ok: false, command: setup, output: 'why' });
});

const packages = { 'package.json': '{"devDependencies": {"a": "1"}}' };
test.each([
  [{ 'package.json': '{"dependencies": {}}', 'package-lock.json': '' }, []],
  [{ 'pyproject.toml': '[project]\ndependencies = []', 'requirements.txt': '# none\n', 'go.mod': 'module a' }, []],
  [packages, ['npm install']],
  [{ ...packages, 'package-lock.json': '', 'go.mod': 'module a\nrequire b v1.0.0' }, ['npm ci', 'go mod download']],
  [{ ...packages, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile']],
  [{ ...packages, 'yarn.lock': '' }, ['yarn install --frozen-lockfile']],
  [{ ...packages, 'yarn.lock': '__metadata:' }, ['yarn install --immutable']],
  [{ 'uv.lock': '', 'requirements.txt': 'a' }, ['uv sync']],
  [
    { 'requirements-dev.txt': 'a', 'requirements.txt': 'b' },
    ['pip install -r requirements-dev.txt -r requirements.txt'],
  ],
  [{ 'Cargo.lock': '[[package]]\nsource = "a"' }, ['cargo fetch']],
])('detects the set-up of %j', (files, expected) => {
  const commands = detectInstalls(new Map(Object.entries(files))).map(({ command }) => command);
  expect(commands).toEqual(expected.map((text) => expect.stringContaining(text)));
});
