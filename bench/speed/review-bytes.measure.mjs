import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { liveMachine } from '../../test/live/support/machine.ts';
import { HEADING } from '../../test/live/support/model-server.ts';
import { start } from '../../test/support/command.ts';

// 49 lines of code and 51 of tests.
const FACTORS = Array.from({ length: 49 }, (_, at) => at + 1);
const codeOf = (result) => FACTORS.map((n) => `export const times${n} = (value) => ${result(n)};\n`).join('');
const TESTS = `import { strictEqual } from 'node:assert'; import { test } from 'node:test';
import * as scale from '../scale.js';
${FACTORS.map((n) => `test('x${n}', () => strictEqual(scale.times${n}(2), ${2 * n}));\n`).join('')}`;
const TASK = 'For each N from 1 to 49, `scale.js` exports timesN(value), which multiplies the value by N.';
const PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'test/start.test.js': "import { test } from 'node:test';\ntest('starts', () => {});\n",
  'plan.md': `# Scaling\n\n## Task 1: Write the multipliers\n\n${TASK}\n`,
};

const save = (code) => ({ run: `cat > scale.js <<'END'\n${code}END` });
const done = (more) => ({ report: { status: 'done', summary: 'Write the multipliers', ...more } });
const criteria = [{ text: 'It multiplies', status: 'PASS', evidence: 'scale.js:1' }];
const TURNS = {
  red: [
    { write: 'test/scale.test.js', content: TESTS },
    save(codeOf(() => 0)),
    done({ tests: [{ file: 'test/scale.test.js', name: 'x1' }] }),
  ],
  green: [save(codeOf((n) => `value * ${n}`)), done()],
  review: [{ report: { verdict: 'approved', criteria, findings: [] } }],
};

// Both reviewers answer at once, with no look at a file. A request with no prompt of ours is the plain one.
const script = ({ prompts }) => (prompts.length > 0 ? TURNS[HEADING.exec(prompts.at(-1))[2]] : [{ say: 'Approved.' }]);
const bytesOf = (requests) => requests.reduce((sum, { body }) => sum + Buffer.byteLength(JSON.stringify(body)), 0);

test('one diff is reviewed through greenlit, then by a plain claude -p', async () => {
  const { root, env, git, bin, model } = await liveMachine('claude', PROJECT, script);
  const greenlit = (...args) => start(args, { cwd: root, env }).ended;
  const { code, stdout, stderr } = await greenlit('run', 'plan.md');
  expect(code, stderr + stdout).toBe(0);
  const { branch } = JSON.parse((await greenlit('status', '--json')).stdout);
  expect(git('diff', '--shortstat', 'main', branch)).toBe('2 files changed, 100 insertions(+)');
  const ours = model.requests.splice(0);
  const reviews = ['spec', 'quality'].map((kind) =>
    ours.filter(({ prompts }) => prompts.at(-1).includes(`# ${kind}-reviewer: review`)),
  );

  const diff = git('diff', 'main', branch);
  git('switch', '-q', '--detach', branch);
  const plain = promisify(execFile)(join(bin, 'claude'), ['-p'], { cwd: root, env });
  plain.child.stdin.end(`Review this diff.\n\n${diff}`);
  await plain;

  for (const requests of [...reviews, model.requests]) {
    const sent = JSON.stringify(requests.map(({ body }) => body));
    for (const line of ['=> value * 49;', 'scale.times49(2)']) expect(sent).toContain(line);
  }
  // The larger of the task's two reviews.
  const figures = { greenlit: Math.max(...reviews.map(bytesOf)), plain: bytesOf(model.requests) };
  writeFileSync(process.env.FIGURES, JSON.stringify(figures));
});
