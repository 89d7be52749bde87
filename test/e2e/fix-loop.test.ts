import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rejection, source, task, world } from '../support/world.ts';

test('rounds 1 to 3 go to the same conversation, and later ones to a fresh fixer with its own model', async () => {
  let workSoFar;
  const it = await world({
    agent({ role, phase, nth, prompt, workspace, honest }) {
      if (role === 'quality-reviewer' && nth <= 5) return rejection(`Flaw ${nth}`, 'src/w1.js:1');
      if (role === 'spec-reviewer' && nth === 1) return rejection('An extra', 'src/w1.js:1');
      if (role === 'fixer') {
        const range = /git diff (\w+) (\w+)/.exec(prompt).slice(1);
        workSoFar ??= execFileSync('git', ['diff', ...range], { cwd: workspace, env: it.env, encoding: 'utf8' });
      }
      if (phase === 'green') return { ...honest(), commitMessage: 'Add a word\n\nCallers need one.' };
      if (phase === 'fix') return { ...honest(source(1, `'w1' /* ${role} ${nth} */`)), summary: 'Mend it' };
    },
  });
  const { relay } = JSON.parse(readFileSync(join(it.root, 'greenlit.yaml'), 'utf8')).agents;
  const record = join(it.scratch, 'assigned');
  const script = 'echo "$GREENLIT_ROLE $GREENLIT_MODEL" >> "$0"; exec "$@"';
  it.configure({
    agents: {
      relay,
      other: { type: 'command', command: ['sh', '-c', script, record, ...relay.command], model: 'small' },
    },
    roles: { default: 'relay', fixer: { agent: 'other', model: 'large' }, 'integration-reviewer': 'other' },
    limits: { rounds: 5 },
  });
  it.commit({});
  await it.run(0);

  const writers = it.turns({ writes: true });
  expect(writers.map(({ role }) => role)).toEqual([...Array(5).fill('implementer'), 'fixer', 'fixer']);
  const sessions = writers.map(({ session }) => session);
  expect(sessions.map((session) => sessions.indexOf(session))).toEqual([0, 0, 0, 0, 0, 5, 6]);
  expect(new Set(readFileSync(record, 'utf8').trim().split('\n'))).toEqual(
    new Set(['fixer large', 'integration-reviewer small']),
  );

  expect(writers[2].prompt).toMatch(/\[spec-reviewer\] An extra.*\n- \[quality-reviewer\] Flaw 1 \(src\/w1\.js:1\)/);
  expect(writers[5].prompt).toMatch(/returns "w1"[^]*says w1[^]*Flaw 4[^]*Add a word\n\nCallers need one\./);
  expect(writers[5].prompt).not.toContain('Flaw 3');
  expect(workSoFar).toContain("+export const word = () => 'w1' /* implementer 3 */");

  const again = it.turns({ role: 'quality-reviewer' })[1].prompt;
  expect(again).toMatch(/Flaw 1[^]*<changed-since>[^]*-export const word = \(\) => 'w1';/);
  expect(again).not.toContain('An extra');
  expect(it.turns({ role: 'spec-reviewer' })).toHaveLength(6);
  expect(it.landed('src/w1.js')).toContain('fixer 2');
  expect(it.git('log', '-1', '--format=%B', 'greenlit/plan')).toBe(
    'Add a word\n\nCallers need one.\n\nGreenlit-Task: 1',
  );
});

test('a task that runs out of rounds fails, its dependent is skipped, and the rest lands', async () => {
  const it = await world({
    plan: task(1) + task(2, 'Task 1') + task(3),
    async agent({ role, task: id }) {
      if (role !== 'quality-reviewer' || id !== '1') return undefined;
      await expect.poll(() => it.turns({ task: '2' }).length, { timeout: 120_000 }).toBeGreaterThan(0);
      return rejection('Never good', 'src/w1.js:1');
    },
  });
  expect(await it.run(1)).toContain('git merge greenlit/plan');
  const [failed, skipped, landed] = (await it.status()).tasks;
  expect(failed).toMatchObject({ state: 'failed', rounds: 1, reason: expect.stringContaining('Never good') });
  expect(it.git('show', `${failed.ref}:src/w1.js`)).toContain("'w1'");
  expect(skipped).toMatchObject({ state: 'skipped', reason: 'It needs task 1, which failed.' });
  expect(it.commits()).toEqual([landed.commit]);
  expect(it.git('diff', '--name-only', 'main', 'greenlit/plan')).toBe('src/w3.js\ntest/w3.test.js');
  expect(it.turns({ role: 'integration-reviewer' }).at(-1).prompt).not.toMatch(/w1|w2/);
});
