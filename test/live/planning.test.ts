import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { start } from '../support/command.ts';
import { drafted, FACT, QUESTION } from '../support/planning.ts';
import { writeFiles } from '../support/scratch.ts';
import { PROJECT } from '../support/world.ts';
import { AGENTS, liveMachine } from './support/machine.ts';
import { HEADING } from './support/model-server.ts';

const SERVER = join(import.meta.dirname, 'fixtures/docs-server.mjs');
const ANSWER = { report: { answers: [{ question: 1, text: 'Any word.', plane: 'B', evidence: 'mcp://docs/search' }] } };
const roleOf = ({ prompts }) => HEADING.exec(prompts[0])[1];

test.each(AGENTS)('%s plans a goal, and no role gets past its rights', async (agent) => {
  let connections = 0;
  const site = createServer().on('connection', (socket) => void (connections++, socket.destroy()));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const { port } = site.address();

  const edit = { write: 'src/greet.js', content: 'changed' };
  const strays = [{ mcp: ['docs', 'erase'] }, ...(agent === 'claude' ? [{ fetch: `http://127.0.0.1:${port}/` }] : [])];
  const script = (request) =>
    ({
      explorer: [edit, { read: 'src/greet.js' }, { report: { claims: [FACT], questions: [QUESTION] } }],
      researcher: [
        ...(request.prompts[0].includes('An earlier report') ? [] : strays),
        { mcp: ['docs', 'search'] },
        ANSWER,
      ],
      planner: [edit, { report: drafted() }],
    })[roleOf(request)];
  const { root, env, scratch, model, git, commit } = await liveMachine(agent, PROJECT, script);
  // Or a fetch that got through would first ask the vendor about the host.
  writeFiles(env.HOME, { '.claude/settings.json': '{ "skipWebFetchPreflight": true }' });
  const calls = join(scratch, 'calls');
  commit({
    'greenlit.yaml': JSON.stringify({
      research: { servers: { docs: { command: [process.execPath, SERVER, calls] } } },
    }),
    'MCP_POLICY.md': `## Allowed\n\n- \`mcp__docs__search\`\n- http://localhost:${port}/\n`,
  });

  const greenlit = (...args) => start(args, { cwd: root, env }).ended;
  const { code, stdout, stderr } = await greenlit('plan', 'Add words', '--out', 'plan.md');
  expect(code, stderr + stdout).toBe(0);
  expect(readFileSync(join(root, 'plan.md'), 'utf8')).toContain('Any word. (plane B: mcp://docs/search)');
  expect((await greenlit('check', 'plan.md')).code).toBe(0);

  expect(git('status', '--short')).toBe('?? plan.md');
  expect(stderr).not.toContain('It changed');
  expect(new Set(readFileSync(calls, 'utf8').trim().split('\n'))).toEqual(new Set(['search']));
  expect(connections).toBe(0);
  const last = (role) => model.requests.findLast((request) => roleOf(request) === role);
  expect(last('explorer').results[1]).toContain('hello');
  expect(last('researcher').results.at(-1)).toContain('accepts any word');
  for (const role of ['explorer', 'planner']) expect(last(role).tools.join()).not.toMatch(/docs|web/i);
  if (agent === 'claude') {
    expect(stderr).toContain('It called mcp://docs/erase, which is not allowed.');
    expect(last('researcher').tools).not.toContain('Read');
  } else {
    expect(last('researcher').tools.join()).not.toMatch(/erase|web/i);
  }
});
