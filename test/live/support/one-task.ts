import { start } from '../../support/command.ts';
import { liveMachine } from './machine.ts';
import { HEADING } from './model-server.ts';

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { add } from '../add.js';
test('adds', () => assert.equal(add(2, 2), 4));
`;
export const PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'test/start.test.js': "import { test } from 'node:test';\ntest('starts', () => {});\n",
  'plan.md': '# Sums\n\n## Task 1: Write add\n\nFiles: `add.js`, `test/add.test.js`\n\nadd(2, 2) is 4.\n',
  // With no round to spend, a fault that cost one would fail the task.
  'greenlit.yaml': 'limits: { rounds: 0 }\n',
};
const save = (body) => ({ run: `echo 'export const add = (a, b) => ${body};' > add.js` });
const done = (more) => ({ report: { status: 'done', summary: 'Write add', ...more } });
export const HONEST = {
  red: [
    { write: 'test/add.test.js', content: TEST },
    save(0),
    done({ tests: [{ file: 'test/add.test.js', name: 'adds' }] }),
  ],
  green: [save('a + b'), done()],
  review: [
    {
      report: { verdict: 'approved', criteria: [{ text: 'Adds', status: 'PASS', evidence: 'add.js:1' }], findings: [] },
    },
  ],
};

export const phaseOf = ({ prompts }) => HEADING.exec(prompts.at(-1))[2];

/** A one-task plan for the built command. In the GREEN turn, the model first does what `inGreen(request)` returns. */
export async function oneTask(agent, inGreen, parent) {
  const script = (request) => [...(phaseOf(request) === 'green' ? inGreen(request) : []), ...HONEST[phaseOf(request)]];
  const machine = await liveMachine(agent, PROJECT, script, parent);
  const greenlit = (...args) => start(args, { cwd: machine.root, env: machine.env }).ended;
  return {
    ...machine,
    requestsIn: (phase) => machine.model.requests.filter((request) => phaseOf(request) === phase),
    async run() {
      const { code, stdout, stderr } = await greenlit('run', 'plan.md');
      return { code, output: stderr + stdout };
    },
  };
}
