import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { isolatedRepository } from '../git/open.ts';
import { writeFiles } from '../support/scratch.ts';
import { openPool, read } from '../workspaces/open.ts';

const MACHINE = { ...process.env };

function run(cwd, env, program, ...args) {
  if (!findProgram(program)) throw new Error(`This test needs ${program} on PATH.`);
  return execFileSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' }).trim();
}

const WHEEL = 'shout-1.0-py3-none-any.whl';

/** A project that holds its one dependency as a wheel, so that no registry is needed. */
function pythonProject(files) {
  const project = isolatedRepository(files);
  const source = join(project.scratch, 'wheel');
  writeFiles(source, {
    'shout.py': 'WORD = "original"\n',
    'shout-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: shout\nVersion: 1.0\n',
    'shout-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'shout-1.0.dist-info/RECORD': 'shout.py,,\n',
  });
  run(source, {}, 'python3', '-m', 'zipfile', '-c', join(project.root, WHEEL), 'shout.py', 'shout-1.0.dist-info');
  vi.stubEnv('UV_OFFLINE', '1');
  vi.stubEnv('PIP_NO_INDEX', '1');
  vi.stubEnv('PIP_DISABLE_PIP_VERSION_CHECK', '1');
  return project;
}

test.each([
  ['pip', { 'requirements.txt': `./${WHEEL}\n` }],
  [
    'uv',
    {
      'pyproject.toml': `[project]\nname = "app"\nversion = "1"\ndependencies = ["shout"]\n[tool.uv.sources]\nshout = { path = "${WHEEL}" }\n`,
    },
  ],
])('%s gives a workspace its own environment, and restores it after an edit', async (tool, files) => {
  const project = pythonProject(files);
  if (tool === 'uv') run(project.root, {}, 'uv', 'lock');
  const commit = project.commit({});
  const { checkedOut, prepare, commands, changes } = await openPool(project);
  const python = async (code) => {
    const gate = await checkedOut('gate', 'check', commit);
    const prepared = await prepare(gate);
    expect(prepared).toMatchObject({ ok: true, env: { VIRTUAL_ENV: join(gate.path, '.venv') } });
    expect(await changes(gate, commit)).toEqual([]);
    return run(gate.path, prepared.env, 'python3', '-c', `import shout; ${code}`);
  };
  expect(await python('print(shout.WORD)')).toBe('original');
  await python('open(shout.__file__, "w").write("WORD = 0")');
  expect(commands).toHaveLength(1);
  expect(await python('print(shout.WORD)')).toBe('original');
});

test("Cargo's output stays warm, never stale and never committed", async () => {
  const main = (word) => ({ 'src/main.rs': `fn main() { println!("${word}"); }` });
  const project = isolatedRepository({ 'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n', ...main('one') });
  const next = project.commit(main('two'));
  const { checkedOut, changes } = await openPool(project);
  const gate = await checkedOut('gate', 'check', next);
  expect(run(gate.path, MACHINE, 'cargo', 'run', '-q', '--offline')).toBe('two');
  expect(await changes(gate, next)).toEqual(['added Cargo.lock']);
  await gate.checkout(project.base);
  expect(existsSync(join(gate.path, 'target'))).toBe(true);
  expect(run(gate.path, MACHINE, 'cargo', 'run', '-q', '--offline')).toBe('one');
});

test("LFS files have their content in a workspace, and new content reaches the user's repository", async () => {
  const project = isolatedRepository();
  run(project.root, {}, 'git-lfs', 'install', '--local', '--skip-repo');
  writeFiles(project.root, { '.gitattributes': '*.bin filter=lfs -text\n', 'a.bin': 'old' });
  for (const args of [
    ['add', '-A'],
    ['commit', '-qm', 'Add a large file'],
  ])
    run(project.root, {}, 'git', ...args);
  const commit = project.git('rev-parse', 'HEAD');
  const { checkedOut, store } = await openPool(project);
  const writer = await checkedOut('writer', 'task', commit);
  expect([read(writer, 'a.bin'), run(writer.path, {}, 'git', 'status', '-s')]).toEqual(['old', '']);
  writeFiles(writer.path, { 'a.bin': 'new' });
  const head = await writer.snapshot(commit);
  expect(await store.read(head, 'a.bin')).toContain('oid sha256:');
  await store.publish('refs/heads/result', head, null);
  expect(run(project.root, {}, 'git', 'cat-file', '--filters', 'result:a.bin')).toBe('new');
});
