import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { start } from './command.ts';
import { scratchRepository, writeFiles } from './scratch.ts';

const RELAY = join(import.meta.dirname, 'fixtures/relay.mjs');

export const nodeTest = (name, from, call, expected) =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport * as subject from '${from}';\n` +
  `test('${name}', () => assert.strictEqual(subject.${call}, ${JSON.stringify(expected)}));\n`;

export const PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  '.gitignore': 'node_modules\n.env\n',
  'src/greet.js': "export const greet = () => 'hello';\n",
  'test/greet.test.js': nodeTest('greets', '../src/greet.js', 'greet()', 'hello'),
};

/** A task whose function returns its own name. */
export const task = (id, needs = 'none', moreFiles = '') =>
  `### Task ${id}: Add word ${id}\n\nDepends on: ${needs}\n\nFiles:\n- Create: \`src/w${id}.js\`\n${moreFiles}\nExport \`word()\`, which returns "w${id}".\n\n`;

export const source = (id, value = `'w${id}'`) => ({ [`src/w${id}.js`]: `export const word = () => ${value};\n` });

export const approval = (evidence) => ({
  verdict: 'approved',
  criteria: [{ text: 'meets the task', status: 'PASS', evidence }],
});

export const rejection = (message, evidence, severity = 'important') => ({
  verdict: 'rejected',
  findings: [{ severity, message, plane: 'A', evidence }],
});

function honest({ writes, task: id, phase, write }) {
  if (!writes) return approval('.gitignore:1');
  if (id === '') return { status: 'done', summary: 'Mend the branch' };
  const file = `test/w${id}.test.js`;
  write({ [file]: nodeTest(`says w${id}`, `../src/w${id}.js`, 'word()', `w${id}`) });
  write(source(id, phase === 'red' ? 'undefined' : undefined));
  return { status: 'done', summary: `Add word ${id}`, tests: [{ file, name: `says w${id}` }] };
}

/**
 * A repository with a plan, and an agent that does `agent(turn)`, or honest work where that returns nothing.
 * Beside its report, a reply may hold `shell` for the agent's own process to run, or `stdout` and `exitCode`.
 */
export async function world({ files = {}, plan = task(1), config = {}, agent = () => {}, env = {} } = {}) {
  const turns = [];
  const faults = [];
  const matching = (wanted) =>
    turns.filter((turn) => Object.entries(wanted).every(([key, value]) => turn[key] === value));
  const server = createServer(async (request, response) => {
    const turn = await json(request);
    turn.writes = turn.role === 'implementer' || turn.role === 'fixer';
    turn.nth = matching({ role: turn.role, task: turn.task, phase: turn.phase }).length + 1;
    turns.push(turn);
    const inside = (path) => join(turn.workspace, path);
    turn.write = (changes) => writeFiles(turn.workspace, changes);
    turn.read = (path) => (existsSync(inside(path)) ? readFileSync(inside(path), 'utf8') : undefined);
    /** Does the honest turn, then makes these changes. */
    turn.honest = (changes = {}) => [honest(turn), turn.write(changes)][0];
    try {
      response.end(JSON.stringify((await agent(turn)) ?? turn.honest()));
    } catch (error) {
      faults.push(error);
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (faults.length > 0) throw faults[0];
  });

  const settings = (changes) => ({
    agents: { relay: { type: 'command', command: [process.execPath, RELAY, String(server.address().port)] } },
    roles: { default: 'relay' },
    ...changes,
    limits: { rounds: 1, ...changes.limits },
  });
  const initial = {
    ...PROJECT,
    'plan.md': `# Words\n\n${plan}`,
    'greenlit.yaml': JSON.stringify(settings(config)),
    ...files,
  };
  const repository = scratchRepository(initial);
  const place = { cwd: repository.root, env: { ...repository.env, ...env } };
  const greenlit = (...args) => start(args, place).ended;
  const status = async () => JSON.parse((await greenlit('status', '--json')).stdout);
  return {
    ...repository,
    greenlit,
    status,
    start: (...args) => start(args, place),
    turns: (wanted = {}) => matching(wanted),
    configure: (changes) => writeFiles(repository.root, { 'greenlit.yaml': JSON.stringify(settings(changes)) }),
    task: async (id) => (await status()).tasks.find((each) => each.id === String(id)),
    states: async () => (await status()).tasks.map((each) => each.state),
    landed: (path) => repository.git('show', `greenlit/plan:${path}`),
    commits: () =>
      repository
        .git('rev-list', '--reverse', '--ignore-missing', 'greenlit/plan', `^${repository.base}`)
        .split('\n')
        .filter(Boolean),
    /** Runs the plan, expects this exit code, and returns all that was printed. */
    async run(code, ...flags) {
      const ended = await greenlit('run', 'plan.md', ...flags);
      const output = ended.stderr + ended.stdout;
      expect(ended.code, output).toBe(code);
      return output;
    },
  };
}
