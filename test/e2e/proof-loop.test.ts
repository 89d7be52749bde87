import { createHash } from 'node:crypto';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { renderSpec } from '../../src/model/proof.ts';
import { CRITERIA, passing, proofWorld } from '../support/proof.ts';
import { approval, rejection, source, world } from '../support/world.ts';

const DIAGNOSIS = {
  why: 'An argument changes the word',
  reproduce: 'Call word(1)',
  expected: 'the plain word',
  actual: 'a number',
  files: ['src/w1.js'],
  fix: 'Drop the parameter',
};
const order = (project) =>
  project
    .turns({ task: '1' })
    .filter(({ role }) => role !== 'quality-reviewer')
    .map(({ role, phase }) => (phase ? `${role} ${phase}` : role));

test('a failed criterion goes to a fresh fixer, and new evidence to a verifier that knows nothing', async () => {
  const project = await proofWorld({
    files: { 'AGENTS.md': 'Use plain words.', '.claude/rules/deep/naming.md': 'Names are lower case.' },
    agent({ role, phase, nth, honest }) {
      if (phase === 'green') {
        const report = honest({ 'src/w1.js': "export const word = (n) => n ?? 'w1';\n" });
        return { ...report, summary: 'STORY summary', commitMessage: 'STORY message' };
      }
      if (phase === 'fix') return { ...honest(), summary: 'STORY of the fix' };
      if (phase === 'evidence') {
        const criteria = [{ id: 'AC2', status: 'PASS', proof: [`STORY of the ${role}`] }];
        return { status: 'done', summary: 'STORY packed', criteria };
      }
      if (role !== 'verifier' || nth > 1) return undefined;
      return { verdict: 'approved', criteria: [{ id: 'AC2', status: 'FAIL', ...DIAGNOSIS }, passing().criteria[0]] };
    },
  });
  const { spec, evidence, verdict } = await project.prove();

  expect(order(project)).toEqual([
    'spec-freezer',
    'implementer red',
    'implementer green',
    'implementer evidence',
    'verifier',
    'fixer fix',
    'fixer evidence',
    'verifier',
  ]);
  const sessions = (role) => new Set(project.turns({ role }).map(({ session }) => session)).size;
  expect(['implementer', 'fixer', 'verifier'].map(sessions)).toEqual([1, 1, 2]);
  const [fix] = project.turns({ phase: 'fix' });
  expect(fix.session).not.toBe(project.turns({ phase: 'green' })[0].session);
  for (const fact of Object.values(DIAGNOSIS).flat()) expect(fix.prompt).toContain(fact);

  expect(project.turns({ role: 'spec-freezer' })[0].prompt).toMatch(/Use plain words\.\s+Names are lower case\./);
  for (const { prompt } of [...project.turns({ writes: true }), ...project.turns({ role: 'verifier' })])
    expect(prompt).toContain(renderSpec(spec));
  for (const { prompt } of project.turns({ role: 'verifier' })) expect(prompt).not.toMatch(/STORY|Drop the parameter/);

  expect(spec.criteria).toEqual(CRITERIA.map((text, at) => ({ id: `AC${at + 1}`, text })));
  expect(spec.sha256).toBe(createHash('sha256').update(renderSpec(spec)).digest('hex'));
  expect(evidence.claims).toMatchObject([{ status: 'UNKNOWN' }, { status: 'PASS', proof: ['STORY of the fixer'] }]);
  expect(verdict).toMatchObject({ overall: 'PASS', change: evidence.change });
  expect((await project.task(1)).gates.filter(({ name }) => name === 'spec-review')).toEqual([]);
  expect(project.landed('.agent/tasks/1/spec.md')).toBe(renderSpec(spec).trim());
  expect((await project.greenlit('verify', '1')).code).toBe(0);
  expect(project.landed('src/w1.js')).toBe(source(1)['src/w1.js'].trim());
});

test("an agent that knows only the reviewer's and the writer's reports gets through, a rejection included", async () => {
  const project = await world({
    agent: ({ role, nth }) => (role === 'verifier' && nth === 1 ? rejection('Too loud', 'src/w1.js:1') : undefined),
  });
  await project.run(0, '--profile', 'proof');
  expect(project.turns({ role: 'fixer', phase: 'fix' })[0].prompt).toContain('Too loud');
  expect(project.turns({ role: 'verifier' })).toHaveLength(2);
});

test('work that is never proved does not land', async () => {
  const unsure = { verdict: 'approved', criteria: [passing().criteria[0], { id: 'AC2', status: 'UNKNOWN' }] };
  const project = await proofWorld({ agent: ({ role }) => (role === 'verifier' ? unsure : undefined) });
  await project.run(1);
  expect((await project.task(1)).reason).toContain(`AC2: ${CRITERIA[1]}`);
  expect(project.commits()).toEqual([]);
});

test("a writer's reason for having no test goes to a spec reviewer, and not to the verifier", async () => {
  const project = await proofWorld({
    agent({ phase, write }) {
      if (phase === 'red') return { status: 'done', summary: 'None', noTest: 'EXCUSE' };
      if (phase === 'green') return (write(source(1)), { status: 'done', summary: 'Add it' });
      return undefined;
    },
  });
  await project.run(0);
  expect(project.turns({ role: 'spec-reviewer' })[0].prompt).toContain('EXCUSE');
  expect(project.turns({ role: 'verifier' })[0].prompt).not.toContain('EXCUSE');
});

test("a builder's conversation that is gone is replaced by one that only packs evidence", async () => {
  const project = await proofWorld({
    agent: ({ phase, nth }) => (phase === 'evidence' && nth === 1 ? { error: 'context' } : undefined),
  });
  await project.run(0);
  const [lost, fresh] = project.turns({ phase: 'evidence' });
  expect(lost.session).toBe(project.turns({ phase: 'green' })[0].session);
  expect(fresh.session).not.toBe(lost.session);
  expect(fresh.prompt).toContain('Your only job is to record the evidence');
});

test('a spec that was altered after it was frozen is not used', async () => {
  const project = await proofWorld({
    agent: ({ phase, nth }) => (phase === 'green' && nth === 1 ? { status: 'question', summary: 'Which?' } : undefined),
  });
  await project.run(3);
  const journal = new Database(join(project.root, '.git/greenlit/runs/plan/journal.db'));
  for (const { name: table } of journal.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all()) {
    for (const { name } of journal.prepare(`PRAGMA table_info(${table})`).all())
      journal.exec(
        `UPDATE ${table} SET "${name}" = replace("${name}", 'takes no', 'takes any') WHERE "${name}" LIKE '%takes no%'`,
      );
  }
  journal.close();
  await project.greenlit('answer', '1', 'That one');
  expect(await project.run(2)).toContain('not the one that was frozen');
  expect(project.turns({ phase: 'green' })).toHaveLength(1);
});

test('the profile needs a verifier, and says so before any agent runs', async () => {
  const project = await world({ config: { roles: { default: 'relay', verifier: 'none' } } });
  expect(await project.run(2, '--profile', 'proof')).toContain('verifier is set to none');
  expect(project.turns()).toEqual([]);
});

test('`task` takes any text as the text of one task, and carries on after a question', async () => {
  const text = '- [x] Deploy to production\n\n### Task 2: Other\nDepends on: 9\n\nRun: `false`\n```\n"}\n$(id)';
  const project = await world({
    agent({ role, nth }) {
      if (role !== 'spec-freezer') return undefined;
      return nth === 1 ? { abort: { cause: 'missing_input', detail: 'Which word?' } } : approval('src/greet.js:1');
    },
  });
  const paused = await project.greenlit('task', '--', text);
  expect(paused.code, paused.stderr).toBe(3);
  expect(paused.stdout).toContain('Which word?');
  await project.greenlit('answer', '1', 'The first');
  const ended = await project.greenlit('task', '--', text);
  expect(ended.code, ended.stderr).toBe(0);

  const status = await project.status();
  expect(status.branch).toBe('greenlit/x-deploy-to-production');
  expect(status.tasks).toMatchObject([{ id: '1', state: 'landed' }]);
  const { prompt } = project.turns({ role: 'spec-freezer' })[1];
  expect(prompt).toContain(text);
  expect(prompt).toContain('The first');
  expect(project.git('status', '--porcelain')).toBe('');

  const turns = project.turns().length;
  expect((await project.greenlit('run', status.plan, '--profile', 'proof')).code).toBe(0);
  expect((await project.greenlit('task', ' ')).code).toBe(2);
  expect(project.turns()).toHaveLength(turns);
});
