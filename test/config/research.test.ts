import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/index.ts';
import { researchPolicy } from '../../src/config/research.ts';
import { permits } from '../../src/model/research.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';

const servers = { docs: { command: ['docs'] }, db: { command: ['db'] } };
const read = (text, more) => researchPolicy({ research: { servers, ...more } }, text);

test.each([
  ['', []],
  ['See https://a.example for more.', []],
  [
    '## Allowed sources\n\n- a.example\n- [B](https://b.example/docs/)',
    ['https://a.example/', 'https://b.example/docs/'],
  ],
  ['Allowed:\n- `mcp__docs__search`\n\nNot allowed:\n- `mcp__db__query`', ['mcp://docs/search']],
  ['Allowed: `docs`\nForbidden: `db`', ['mcp://docs/']],
  ['## Allowed\n\n- `docs`: `search`, `get`', ['mcp://docs/search', 'mcp://docs/get']],
  ['## Allowed\n\n- `docs`: search only', []],
  ['## Allowed\n\n- `db.query` (ask first)\n- a.example - better than b.example', ['https://a.example/']],
  ['## Allowed\n\n- a.example\n\n## Blocked\n\n- a.example', []],
  ['## Allowed\n\n- Whatever README.md lists', []],
  ['# Approved sources\n\n## Under review\n\n- a.example', []],
  ['| Tool | Allowed |\n|---|---|\n| docs.search | yes |\n| db.query | no |', ['mcp://docs/search']],
  ['# Allowed tools\n\n| Tool | Allowed |\n|---|---|\n| db.query | later |', []],
])('MCP_POLICY.md %j', (text, allow) => expect(read(text).policy.allow).toEqual(allow));

test('a server starts only if one of its tools is allowed, and an unknown one is reported', () => {
  const { policy, notices } = read('Allowed: mcp__web__get', { tools: ['docs.search'] });
  expect(policy.servers).toEqual({ docs: servers.docs });
  expect(notices).toEqual([expect.stringContaining('has no "web"')]);
});

test.each([
  ['https://a.example/docs/x#y', true],
  ['https://x.b.example/', true],
  ['mcp://docs/search', true],
  ['mcp://docs/drop', false],
  ['https://docs/search', false],
  ['https://a.example/docs-old', false],
  ['https://a.example/docs/../x', false],
  ['https://a.example/docs/..%2fx', false],
  ['https://a.example:8443/docs', false],
  ['https://a.example.c.example/docs', false],
  ['https://a.example@c.example/docs', false],
  ['https://xb.example/', false],
])('%s is permitted: %s', (address, permitted) => {
  const { policy } = read('Never call `docs.drop`.', { sources: ['a.example/docs', '*.b.example'], tools: ['docs'] });
  expect(permits(policy, address)).toBe(permitted);
});

test.each(['{ sources: ["*"] }', '{ tools: [docs.search] }', '{ servers: { docs: {} } }'])(
  'research: %s is refused',
  async (value) => {
    const root = scratchFolder();
    writeFiles(root, { 'greenlit.yaml': `research: ${value}\n` });
    await expect(loadConfig(root)).rejects.toMatchObject({ code: 'bad-config' });
  },
);
