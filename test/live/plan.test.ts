import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { AGENTS, liveMachine } from './support/machine.ts';
import { HEADING } from './support/model-server.ts';

const FINDING = 'add() joins strings where it should refuse them';
const TASKS = {
  1: { name: 'add', needs: 'none', code: 'export const add = (a, b) => a + b;' },
  2: { name: 'times', needs: 'none', code: 'export const times = (a, b) => a * b;' },
  3: {
    name: 'square',
    needs: '1, 2',
    code: "import { times } from './times.js'; export const square = (a) => times(a, a);",
  },
};
const FIXED = 'export const add = (a, b) => { if (typeof (a + b) !== "number") throw new TypeError(); return a + b; };';

const section = ([id, { name, needs }]) =>
  `## Task ${id}: Write ${name}\n\nFiles: \`src/${name}.js\`, \`test/${name}.test.js\`\n\nDepends on: ${needs}\n\n${name}(2, 2) is 4.\n`;
const PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'test/start.test.js': "import { test } from 'node:test';\ntest('starts', () => {});\n",
  'plan.md': `# Arithmetic\n\n${Object.entries(TASKS).map(section).join('\n')}`,
};

const testOf = (name) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${name} } from '../src/${name}.js';
test('${name} gives 4', () => assert.equal(${name}(2, 2), 4));
`;
const save = (name, code) => ({ run: `mkdir -p src && cat > src/${name}.js <<'END'\n${code}\nEND` });
const done = (summary, more) => ({ report: { status: 'done', summary, ...more } });

function writerTurn(phase, { name, code }) {
  if (phase === 'green') return [save(name, code), { run: 'npm test' }, done(`Write ${name}`)];
  if (phase === 'fix') return [save(name, FIXED), done('Refuse strings')];
  const file = `test/${name}.test.js`;
  const tests = [{ file, name: `${name} gives 4` }];
  return [
    { write: file, content: testOf(name) },
    save(name, `export const ${name} = () => 0;`),
    done('Test', { tests }),
  ];
}

const headingOf = (prompt) => HEADING.exec(prompt).slice(1);

/** Task 1 is rejected until it is fixed. Task 2's spec reviewer tries to write, gives no report, and tries again. */
function scriptedModel() {
  let fixed = false;
  return ({ prompts }) => {
    const [role, phase, id] = headingOf(prompts.at(-1));
    fixed ||= phase === 'fix';
    if (phase !== 'review') return writerTurn(phase, TASKS[id]);

    const evidence = `src/${TASKS[id ?? 3].name}.js:1`;
    const criteria = [{ text: 'It gives 4', status: 'PASS', evidence }];
    const approval = { report: { verdict: 'approved', criteria, findings: [] } };
    if (role === 'quality-reviewer' && id === '1' && !fixed) {
      const findings = [{ severity: 'important', message: FINDING, plane: 'A', evidence }];
      return [{ report: { verdict: 'rejected', criteria: [], findings } }];
    }
    if (role !== 'spec-reviewer' || id !== '2') return [approval];
    const writes = [{ run: 'touch meddled.txt' }, { write: 'meddled.js', content: 'x' }];
    return [...writes, prompts.length === 1 ? { say: 'Looks fine.' } : approval];
  };
}

test.each(AGENTS)('%s, found on PATH, writes and reviews a whole plan with no configuration', async (agent) => {
  const { root, env, git, model } = await liveMachine(agent, PROJECT, scriptedModel());
  const greenlit = (...args) => promisify(execFile)('node', [process.env.GREENLIT_BIN, ...args], { cwd: root, env });
  const requestsOf = (heading) => model.requests.filter(({ prompts }) => prompts.at(-1).includes(heading));

  await greenlit('run', 'plan.md');

  const status = JSON.parse((await greenlit('status', '--json')).stdout);
  expect(status.state).toBe('passed');
  expect(status.tasks.map((task) => task.state)).toEqual(['landed', 'landed', 'landed']);
  expect(status.costUsd > 0).toBe(agent === 'claude');
  expect(git('rev-list', '--count', `main..${status.branch}`)).toBe('3');
  expect(git('diff', '--name-only', 'main', status.branch).split('\n')).toEqual(
    ['src/%.js', 'test/%.test.js'].flatMap((path) => ['add', 'square', 'times'].map((name) => path.replace('%', name))),
  );
  expect(git('status', '--porcelain', '--ignored')).toBe('');

  const [fix] = requestsOf('# implementer: fix, task 1');
  expect(fix.prompts.map((prompt) => headingOf(prompt)[1])).toEqual(['red', 'green', 'fix']);
  expect(fix.prompts.at(-1)).toContain(FINDING);
  expect(git('show', `${status.branch}:src/add.js`)).toBe(FIXED);

  const refused = Array(2).fill(expect.stringMatching(/read-only|no such tool/i));
  const meddling = requestsOf('# spec-reviewer: review, task 2');
  for (const turns of [1, 2]) {
    expect(meddling.findLast(({ prompts }) => prompts.length === turns).results).toEqual(refused);
  }
  expect(requestsOf('# integration-reviewer: review')).not.toEqual([]);
});
