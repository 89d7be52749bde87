import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { contractFor, JOINT, JOINT_TEST, redReport, testFile } from '../support/team.ts';
import { PROJECT, task } from '../support/world.ts';
import { liveMachine } from './support/machine.ts';
import { HEADING } from './support/model-server.ts';

const FINDING = 'word() of task 3 lacks its comment';
const MEDDLE = { write: 'meddled.js', content: 'x' };
const save = (id, value) => ({ run: `echo 'export const word = () => ${value};' > src/w${id}.js` });
const done = { report: { status: 'done', summary: 'Add a word' } };
const headingOf = (prompt) => HEADING.exec(prompt).slice(1);

function script({ prompts }) {
  const prompt = prompts.at(-1);
  const [role, phase, id] = headingOf(prompt);
  if (role === 'planner') return [MEDDLE, { report: contractFor([1, 2, 3], [JOINT]) }];
  if (phase === 'red')
    return [{ write: `test/w${id}.test.js`, content: testFile(id) }, save(id, 0), { report: redReport(id) }];
  if (phase === 'green') return [save(id, `"w${id}"`), done];
  if (phase === 'fix')
    return [
      prompt.includes(FINDING) ? save(id, '"w3" /* mended */') : { write: JOINT.file, content: JOINT_TEST },
      done,
    ];
  const rejects = role === 'integration-reviewer' && !prompt.includes('mended');
  const findings = rejects ? [{ severity: 'important', message: FINDING, plane: 'A', evidence: 'src/w3.js:1' }] : [];
  return [MEDDLE, { report: { verdict: rejects ? 'rejected' : 'approved', criteria: [], findings } }];
}

test('claude writes a contract, codes to it, and is called back by the integration review', async () => {
  const plan = `# Words\n\n${[1, 2, 3].map((id) => task(id)).join('')}`;
  const { root, env, git, model } = await liveMachine('claude', { ...PROJECT, 'plan.md': plan }, script);
  const { code, stdout, stderr } = await start(['run', 'plan.md', '--profile', 'contract'], { cwd: root, env }).ended;
  expect(code, stderr + stdout).toBe(0);

  const lastRequest = (heading) => model.requests.findLast(({ prompts }) => prompts.at(-1).includes(heading));
  const calledBack = lastRequest('# implementer: fix, task 3');
  expect(calledBack.prompts.map((prompt) => headingOf(prompt)[1])).toEqual(['red', 'green', 'fix']);
  expect(git('show', 'greenlit/plan:src/w3.js')).toContain('mended');
  expect(git('show', `greenlit/plan:${JOINT.file}`)).toContain(JOINT.test);
  for (const heading of ['# planner: contract', '# overseer: review, task 1']) {
    expect(lastRequest(heading).results[0]).toMatch(/read-only|no such tool/i);
  }
}, 240_000);
