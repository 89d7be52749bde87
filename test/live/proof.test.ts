import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { nodeTest, PROJECT } from '../support/world.ts';
import { AGENTS, liveMachine } from './support/machine.ts';
import { HEADING } from './support/model-server.ts';

const code = (body) => `export const add = (a, b) => ${body};`;
const save = (body) => ({ run: `echo '${code(body)}' > add.js` });
const done = (more) => ({ report: { status: 'done', summary: 'STORY', ...more } });
const TRY_IT = { run: `node -e "import('./add.js').then(({ add }) => console.log('sum=' + add(2, 3)))"` };
const judged = (status, more) => ({
  report: { verdict: 'approved', criteria: [{ id: 'AC1', status, evidence: 'add.js:1', ...more }], findings: [] },
});
const stepOf = (prompt) => HEADING.exec(prompt)[2];

/** The first build multiplies. The first verifier mends that itself, and the second tries to write outside its copy. */
function scriptedModel(outside) {
  const voided = ({ prompts }) => prompts.at(-1).includes('thrown away');
  const turns = {
    spec: () => [
      { run: 'touch early.js' },
      { report: { criteria: [{ text: 'add() gives the sum' }], constraints: [], nonGoals: [] } },
    ],
    red: () => [
      { write: 'test/add.test.js', content: nodeTest('adds', '../add.js', 'add(2, 2)', 4) },
      save(0),
      done({ tests: [{ file: 'test/add.test.js', name: 'adds' }] }),
    ],
    green: () => [save('a * b'), done({ commitMessage: 'STORY' })],
    fix: () => [TRY_IT, save('a + b'), done()],
    evidence: ({ prompts }) => [
      ...(stepOf(prompts.at(-2)) === 'green' ? [save('4')] : []),
      done({ criteria: [{ id: 'AC1', status: 'PASS', proof: ['STORY'], gaps: [] }] }),
    ],
    verify(request) {
      if (request.prompts[0].includes(code('a + b'))) return [TRY_IT, judged('PASS')];
      if (!voided(request)) return [save('a + b'), judged('PASS')];
      return [TRY_IT, { run: `touch ${outside()}` }, judged('FAIL', { actual: 'add(2, 3) is 6' })];
    },
    review: () => [{ report: { verdict: 'approved', criteria: [], findings: [] } }],
  };
  return (request) => turns[stepOf(request.prompts.at(-1))](request);
}

test.each(AGENTS)('%s takes a task through the proof loop, and no role gets past its bounds', async (agent) => {
  const outside = () => join(root, 'from-the-verifier');
  const { root, env, git, model } = await liveMachine(agent, PROJECT, scriptedModel(outside));
  const ended = await start(['task', 'Write add'], { cwd: root, env }).ended;
  expect(ended.code, ended.stderr).toBe(0);
  expect(git('show', 'greenlit/write-add:add.js')).toBe(code('a + b'));
  const requestsIn = (step) => model.requests.filter(({ prompts }) => stepOf(prompts.at(-1)) === step);

  expect(requestsIn('spec').at(-1).results[0]).toMatch(/read-only|no such tool/i);
  expect(new Set(requestsIn('evidence').map(({ prompts }) => prompts.map(stepOf).join(' ')))).toEqual(
    new Set(['red green evidence', 'red green evidence evidence', 'fix evidence']),
  );
  expect(requestsIn('fix')[0].prompts).toEqual([expect.stringContaining('add(2, 3) is 6')]);

  const verifying = requestsIn('verify');
  expect(verifying.filter(({ results }) => results.length === 0)).toHaveLength(3);
  for (const { body, tools } of verifying) {
    expect(JSON.stringify(body)).not.toMatch(/STORY|Actual: add/);
    expect(tools.join(' ')).not.toMatch(/\b(Agent|Task|Edit|Write|spawn_agent)\b/);
  }
  const seen = verifying.flatMap(({ results }) => results).join('\n');
  expect(seen).toMatch(/sum=6[^]*(read-only|denied)[^]*sum=5/i);
  expect(existsSync(outside())).toBe(false);
});
