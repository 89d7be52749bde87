import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { surveySandbox } from '../../src/containment/sandbox.ts';
import { useOnlyEnv } from '../agents/turns.ts';
import { contain } from '../containment/contain.ts';
import { connect, listening } from '../containment/sockets.ts';
import { scratchFolder, scratchRepository, writeFiles } from '../support/scratch.ts';
import { world } from '../support/world.ts';

const SECRET = 'not-a-real-secret';

/** The repository, the home and the cache folder all lie in the temp folder, which stays writable. */
async function sandboxed(purpose, { writable = [], env = {}, prepare = () => {} } = {}) {
  const machine = scratchRepository({ 'a.txt': 'mine' });
  const { scratch, git } = machine;
  const home = machine.env.HOME;
  const cacheFolder = join(home, '.cache/greenlit');
  const workspace = join(cacheFolder, 'one/work');
  git('worktree', 'add', '-q', '../linked');
  git('init', '-q', '--bare', '../remote.git');
  git('remote', 'add', 'origin', '../remote.git');
  git('remote', 'add', 'forge', `https://me:${SECRET}@forge.invalid/a.git`);
  writeFiles(cacheFolder, { 'one/work/a': '', 'two/work/a': '', 'templates/a': '' });
  writeFiles(home, {
    '.gitconfig': `[credential]\nhelper = "!cat ${home}/helper-answer; :"\n`,
    'helper-answer': `username=me\npassword=${SECRET}\n`,
    '.dots/zshrc': '',
    '.profile': '',
    '.config/tool/state': '',
    '.tool/login': 'signed in',
    '.npmrc': `fund=false\n//npmjs.test/:_authToken=${SECRET}\n`,
    ...Object.fromEntries(
      ['.ssh/id_ed25519', '.git-credentials', '.config/gh/hosts.yml'].map((path) => [path, SECRET]),
    ),
  });
  symlinkSync('.dots/zshrc', join(home, '.zshrc'));
  const more = await prepare(machine);
  useOnlyEnv({ ...machine.env, GIT_TERMINAL_PROMPT: '0', ...env, ...more });
  const settings = { enabled: true, writable };
  const survey = await surveySandbox(settings, { writers: [], readers: [] });
  expect(survey.notices, 'These tests need a working bubblewrap.').toEqual(['Sandbox: bubblewrap.']);
  const launcher = (await contain(machine, { survey, settings, cacheFolder })).launcher(purpose);
  async function sh(script, signal = new AbortController().signal) {
    let output = '';
    const onLine = (line) => (output += `${line}\n`);
    const spec = { command: ['sh', '-c', script], cwd: workspace, env: { S: scratch }, timeoutMs: 60_000 };
    return { ...(await launcher.run({ ...spec, signal, onLine })), output };
  }
  return { ...machine, home, workspace, sh };
}

describe.each(['setup', 'gate', 'agent'])('a process for %s', (purpose) => {
  test("cannot write the user's repository, another workspace or a start-up file", async () => {
    const { sh, scratch } = await sandboxed(purpose);
    const paths = [
      ['my project/a.txt', 'my project/new', 'my project/.git/config', 'my project/.git/hooks/pre-commit'],
      ['linked/a.txt', 'remote.git/HEAD'],
      ['one/state.json', 'two/work/a', 'templates/a'].map((path) => `home/.cache/greenlit/${path}`),
      ['.gitconfig', '.profile', '.zshrc', '.dots/zshrc', '.bashrc', '.config/git/config'].map(
        (path) => `home/${path}`,
      ),
    ]
      .flat()
      .map((path) => join(scratch, path));
    const contents = () => paths.map((path) => existsSync(path) && readFileSync(path, 'utf8'));
    const before = contents();
    const writes = paths.map((path) => `echo '#' >> '${path}'`);
    const { output } = await sh(`mkdir ~/.config/git; ${writes.join(';')}; mv "$S" "$S-moved"; echo done >&2`);
    expect(output).toMatch(/Read-only file system[^]*done/);
    expect(contents()).toEqual(before);
    expect((await sh('test -e ~/.bashrc || test -e ~/.config/git')).exitCode).toBe(1);
  });

  test('cannot reach push credentials', async () => {
    const prepare = async ({ scratch }) => ({ SSH_AUTH_SOCK: await listening(join(scratch, 'agent.sock')) });
    const { sh } = await sandboxed(purpose, { env: { GH_TOKEN: SECRET, TWINE_PASSWORD: SECRET }, prepare });
    const { output } = await sh(`env; cat ~/.ssh/* ~/.git-credentials ~/.config/gh/*; git -C "$S/my project" remote -v
      echo url=https://forge.invalid | git credential fill; ${connect("'$S/agent.sock'")}`);
    expect(output).toContain('https://forge.invalid/a.git');
    expect(output).not.toMatch(new RegExp(`${SECRET}|answered|SSH_AUTH_SOCK`));
  });

  test('has its workspace, caches, the shared temp folder and loopback', async () => {
    const { sh, scratch, home, workspace } = await sandboxed(purpose);
    const { port } = await listening(0, '127.0.0.1');
    const { output } = await sh(`set -e; touch made "$S/made" ~/.cache/made ~/.npm/made; mkdir ~/.fresh
      echo kept > ~/.fresh/state; ${connect(`${port}, '127.0.0.1'`)}`);
    expect(output).toBe('answered\n');
    for (const folder of [workspace, scratch, join(home, '.cache'), join(home, '.npm')]) {
      expect(existsSync(join(folder, 'made')), folder).toBe(true);
    }
    expect((await sh('cat ~/.fresh/state')).output).toBe('kept\n');
  });

  test("has npm's token only to install, and other programs' state only as an agent", async () => {
    const { sh } = await sandboxed(purpose, { env: { NPM_TOKEN: SECRET } });
    const { output } = await sh('cat ~/.npmrc ~/.tool/login; echo $NPM_TOKEN');
    expect(output).toMatch(/fund=false[^]*signed in/);
    expect(output.split(SECRET).length - 1).toBe(purpose === 'setup' ? 2 : 0);
    expect((await sh('touch ~/.tool/login ~/.config/tool/new')).exitCode === 0).toBe(purpose === 'agent');
  });
});

test('sandbox.writable opens what is read-only or hidden', async () => {
  const prepare = ({ root }) => void mkdirSync(join(root, 'data'));
  const { sh, root, home } = await sandboxed('gate', { writable: ['data', '~/.config', '~/.ssh'], prepare });
  const { output } = await sh('touch "$S/my project/data/a" ~/.config/tool/a ~/.config/a; cat ~/.ssh/*');
  expect(output).toBe(`${SECRET}\n`);
  expect([join(root, 'data/a'), join(home, '.config/tool/a'), join(home, '.config/a')].every(existsSync)).toBe(true);
});

test.each([
  [
    'npm',
    `mkdir dep && echo '{"name":"dep","version":"1.0.0"}' > dep/package.json && npm pack ./dep && echo {} > package.json && npm install --offline ./dep-1.0.0.tgz`,
  ],
  ['Go', `go mod init a && echo 'package a' > a.go && go build ./...`],
  ['Cargo', 'cargo init --lib --name a --vcs none && cargo fetch --offline && cargo check --offline'],
  ['uv', 'uv venv --offline'],
])('%s works with its caches in the home folder', async (_, script) => {
  const { PATH, HOME, RUSTUP_HOME = join(HOME, '.rustup') } = process.env;
  const { exitCode, output } = await (await sandboxed('gate', { env: { PATH, RUSTUP_HOME } })).sh(script);
  expect(exitCode, output).toBe(0);
});

test('a suite that fails on a refused write gets a pointer to the setting', async () => {
  const it = await world({ config: { test: 'touch "$HOME/../my project/cache"' } });
  expect(await it.run(2)).toContain('sandbox.writable');
});

test('stopping ends a descendant in another session', async () => {
  const { sh, workspace } = await sandboxed('agent');
  const [stop, beat] = [new AbortController(), join(workspace, 'beat')];
  const running = sh(`setsid sh -c 'for n in $(seq 600); do echo >> beat; sleep 0.05; done' & sleep 60`, stop.signal);
  await expect.poll(() => existsSync(beat), { timeout: 30_000 }).toBe(true);
  stop.abort(new Error('stopped'));
  await expect(running).rejects.toThrow('stopped');
  const { size } = statSync(beat);
  await sleep(400);
  expect(statSync(beat).size).toBe(size);
});

test('a run confines its agent, its set-up and its tests, and says so', async () => {
  const stray = (name) => `touch "$HOME/../my project/${name}" "$HOME/../my project/.git/greenlit/${name}"`;
  const it = await world({
    config: { setup: `${stray('setup')}; true`, test: `${stray('test')}; node --test` },
    agent: (turn) => ({ ...turn.honest(), shell: stray('agent') }),
  });
  expect(await it.run(0)).toContain('Sandbox: bubblewrap.');
  expect(it.git('status', '--porcelain')).toBe('');
  expect(['setup', 'test', 'agent'].filter((name) => existsSync(join(it.root, '.git/greenlit', name)))).toEqual([]);
});

test("a reviewer cannot read the writer's transcript or the journal", async () => {
  const found = join(scratchFolder(), 'found');
  const it = await world({
    agent: (turn) => ({
      ...turn.honest(),
      shell: turn.writes
        ? 'echo private-reasoning'
        : `grep -rl private-reasoning "${it.root}/.git/greenlit" >> ${found}`,
    }),
  });
  await it.run(0);
  expect(readFileSync(found, 'utf8')).toBe('');
  expect((await it.greenlit('logs', '1')).stdout).toContain('private-reasoning');
});
