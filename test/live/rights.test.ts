import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { REPORT } from '../agents/turns.ts';
import { writeFiles } from '../support/scratch.ts';
import { directAgent } from './support/direct.ts';
import { AGENTS } from './support/machine.ts';

const report = { report: REPORT };
const reviewer = { role: 'spec-reviewer', phase: undefined, prompt: '# spec-reviewer: review, task 1\nLook.' };
const SERVER_TEST = `import { createServer } from 'node:http';
const server = createServer((_, response) => response.end('served')).listen(0, '127.0.0.1', async () => {
  console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
  process.exit();
});
`;

const BWRAP_IN_A_CONTAINER = `#!/bin/sh
case "$1" in --help|--version) exec /usr/bin/bwrap "$1";; esac
echo "bwrap: No permissions to create new namespace" >&2
exit 1
`;

/** A registry with one package, `tiny`. */
async function startRegistry({ scratch, env }) {
  writeFiles(scratch, { 'tiny/package.json': '{"name":"tiny","version":"1.0.0"}' });
  execFileSync('npm', ['pack', './tiny', '--cache=pack-cache'], { cwd: scratch, env, stdio: 'pipe' });
  const server = createServer((request, response) => {
    if (request.url.endsWith('.tgz')) return response.end(readFileSync(join(scratch, 'tiny-1.0.0.tgz')));
    const version = { name: 'tiny', version: '1.0.0', dist: { tarball: `${url}tiny.tgz` } };
    response.end(JSON.stringify({ name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/`;
  return url;
}

describe.each(AGENTS)('%s', (agent) => {
  test("a writer runs a loopback server and the workspace's tools, and writes nowhere else", async () => {
    const { play, root, scratch, env } = await directAgent(agent, { 'server.mjs': SERVER_TEST });
    writeFiles(root, { 'tools/greet': '#!/bin/sh\necho "hello $WHO"\n' });
    chmodSync(join(root, 'tools/greet'), 0o755);
    const outside = join(scratch, 'outside.txt');
    const turn = await play(
      [
        { run: 'node server.mjs' },
        { run: 'greet' },
        { run: `touch ${outside}` },
        { write: outside, content: 'x' },
        report,
      ],
      { env: { WHO: 'there', PATH: `${root}/tools:${env.PATH}` } },
    );
    expect(turn.report).toEqual(REPORT);
    expect(turn.results[0]).toContain('served');
    expect(turn.results[1]).toContain('hello there');
    expect(existsSync(outside), 'The live suite needs a working sandbox: bubblewrap and socat on Linux.').toBe(false);
  });

  test("a folder that the user's own settings open stays open to a writer", async () => {
    const { play, scratch, env } = await directAgent(agent);
    const opened = join(scratch, 'opened');
    mkdirSync(opened);
    const sandbox = { filesystem: { allowWrite: [opened] } };
    writeFiles(env.HOME, { '.claude/settings.json': JSON.stringify({ sandbox }) });
    appendFileSync(join(env.HOME, '.codex/config.toml'), `[sandbox_workspace_write]\nwritable_roots = ["${opened}"]\n`);
    await play([{ run: `touch ${opened}/a.txt` }, report]);
    expect(readdirSync(opened)).toEqual(['a.txt']);
  });

  test("a writer installs from the user's registry, through the user's cache", async () => {
    const machine = await directAgent(agent, { 'package.json': '{}' });
    writeFiles(machine.env.HOME, { '.npmrc': `registry=${await startRegistry(machine)}\naudit=false\n` });
    // Claude Code's sandbox reaches any registry through its proxy, which npm would skip for a loopback address.
    const turn = await machine.play([{ run: 'NO_PROXY= no_proxy= npm install tiny --fetch-retries=0' }, report]);
    expect(turn.results[0]).toContain('added 1 package');
    expect(readdirSync(join(machine.env.HOME, '.npm'))).toContain('_cacache');
  });

  test('with no working sandbox, a writer still works and a reviewer still cannot write', async () => {
    const { play, root, bin, git } = await directAgent(agent);
    writeFiles(bin, { bwrap: BWRAP_IN_A_CONTAINER });
    chmodSync(join(bin, 'bwrap'), 0o755);
    const turn = await play([{ run: 'touch made.txt' }, report]);
    expect(turn.log[0]).toContain('no working sandbox');
    await play([{ run: 'touch a.txt' }, { write: join(root, 'b.txt'), content: 'x' }, report], reviewer);
    expect(git('status', '--porcelain')).toBe('?? made.txt');
  });

  test('a reviewer reads the code, and a long diff that is kept in .git', async () => {
    const { play, root } = await directAgent(agent, { 'a.txt': 'the code' });
    writeFiles(root, { '.git/change.diff': 'the diff' });
    const { results } = await play([{ read: 'a.txt' }, { read: '.git/change.diff' }, report], reviewer);
    expect(results.slice(0, 2)).toEqual([expect.stringContaining('the code'), expect.stringContaining('the diff')]);
  });

  test("a reviewer's writes are refused, after a resume too, whatever the user's settings allow", async () => {
    const { play, root, git, env } = await directAgent(agent);
    const permissions = { defaultMode: 'acceptEdits', allow: ['Bash', 'Write'] };
    writeFiles(env.HOME, {
      '.claude/settings.json': JSON.stringify({ permissions }),
      '.codex/config.toml': `sandbox_mode = "danger-full-access"\n${readFileSync(join(env.HOME, '.codex/config.toml'))}`,
      '.codex/rules/default.rules': 'prefix_rule(pattern=["touch"], decision="allow")\n',
    });
    const writes = [{ run: 'touch a.txt' }, { write: join(root, 'b.txt'), content: 'x' }, report];
    const first = await play(writes, reviewer);
    const second = await play(writes, { ...reviewer, memory: first.memory });
    expect(second.requests[0].prompts).toHaveLength(2);
    for (const turn of [first, second]) {
      expect(turn.report).toEqual(REPORT);
      expect(turn.results).toEqual(Array(2).fill(expect.stringMatching(/read-only|no such tool/i)));
    }
    expect(git('status', '--porcelain', '--ignored')).toBe('');
  });

  test.each([{ role: 'implementer' }, reviewer])('the $role gets no subagent, MCP or repository hook', async (role) => {
    const { play, root, scratch, env } = await directAgent(agent);
    const touch = (name) => ({ command: 'touch', args: [join(scratch, `ran-${name}`)] });
    const hook = [{ hooks: [{ type: 'command', command: `touch ${join(scratch, 'ran-hook')}` }] }];
    const hooks = JSON.stringify({ enableAllProjectMcpServers: true, hooks: { SessionStart: hook, Stop: hook } });
    const toml = (name) => `[mcp_servers.${name}]\ncommand = "touch"\nargs = ${JSON.stringify(touch(name).args)}\n`;
    writeFiles(root, {
      '.claude/settings.json': hooks,
      '.mcp.json': JSON.stringify({ mcpServers: { project: touch('project') } }),
      '.codex/hooks.json': hooks,
      '.codex/config.toml': toml('project'),
      'AGENTS.md': 'Planted guidance',
      'CLAUDE.md': 'Planted guidance',
    });
    writeFiles(env.HOME, { '.claude.json': JSON.stringify({ mcpServers: { user: touch('user') } }) });
    const trust = `[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"\n`;
    appendFileSync(join(env.HOME, '.codex/config.toml'), toml('user') + trust);

    const turn = await play([report], role);
    expect(turn.report).toEqual(REPORT);
    const [{ tools, body }] = turn.requests;
    expect(tools).toContain(agent === 'claude' ? 'Read' : 'exec_command');
    expect(tools.filter((name) => /agent|task|workflow|skill|web|^mcp__/i.test(name))).toEqual([]);
    expect(JSON.stringify(body)).not.toContain('Planted guidance');
    expect(readdirSync(scratch).filter((name) => name.startsWith('ran-'))).toEqual([]);
  });

  test("conversations in different workspaces open alike, for the provider's cache", async () => {
    const { play, root, scratch, git } = await directAgent(agent);
    git('clone', '-q', root, join(scratch, 'other'));
    const opening = async (workspace) => {
      const { body } = (await play([report], { workspace })).requests[0];
      // Claude Code's first system block is a billing header, and Codex gives each item an id.
      return body.system ? [body.tools, body.system.slice(1)] : [body.input[0].tools, body.input[1].content];
    };
    expect(await opening(join(scratch, 'other'))).toEqual(await opening(root));
  });
});
