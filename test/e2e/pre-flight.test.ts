import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { task, world } from '../support/world.ts';

const MODIFIES = '- Modify: `src/rates.js`\n';
const RATES = { 'src/rates.js': 'export const rates = [];\n' };
const gateOf = ({ gates }) => gates.find(({ name }) => name === 'pre-flight');

test('the list costs no turn, and shrinks as the user mends it', async () => {
  const it = await world({ plan: `${task(1, 'none', MODIFIES)}Requires: RATES_URL\n` });
  expect(await it.run(3)).toMatch(/modifies src\/rates\.js[^]*variable RATES_URL/);

  it.commit(RATES);
  await it.run(3);
  expect((await it.task(1)).reason).toMatch(/first:\nThe task needs the environment variable RATES_URL[^\n]*\nMend/);
  expect(it.turns()).toEqual([]);

  const { code } = await start(['run', 'plan.md'], { cwd: it.root, env: { ...it.env, RATES_URL: 'x' } }).ended;
  expect([code, gateOf(await it.task(1)).result]).toEqual([0, 'pass']);
});

test("other tasks go on, and the file can then be committed to the run's branch", async () => {
  const it = await world({ plan: task(1, 'none', MODIFIES) + task(2) });
  expect(await it.run(3)).toContain("the run's branch");
  expect(await it.states()).toEqual(['waiting', 'landed']);

  it.git('checkout', '-q', 'greenlit/plan');
  it.commit(RATES);
  it.git('checkout', '-q', 'main');
  await it.run(0);
  expect(gateOf(await it.task(1)).result).toBe('pass');
});

test("overruling the engine's list leaves the agent its say, which is asked anew on each run", async () => {
  const findings = [{ severity: 'important', message: 'Billing is frozen', plane: 'C', evidence: 'It may clash' }];
  const it = await world({
    plan: task(1) + task(2, '1', MODIFIES),
    config: { profile: 'strict' },
    agent: ({ role }) => (role === 'pre-flight' ? { verdict: 'rejected', findings } : undefined),
  });
  await it.run(3);
  await it.greenlit('answer', '2', 'Create it');
  expect(await it.run(3)).toContain('Billing is frozen');
  await it.run(3);
  expect(it.turns({ task: '2' }).map(({ role }) => role)).toEqual(['pre-flight', 'pre-flight']);

  await it.greenlit('answer', '2', 'It has thawed');
  await it.run(0);
  expect(it.turns({ task: '2', phase: 'red' })[0].prompt).toMatch(/Create it[^]*It has thawed/);
  expect(gateOf(await it.task(2))).toMatchObject({
    result: 'inconclusive',
    detail: expect.stringMatching(/src\/rates\.js[^]*Billing is frozen/),
  });
});
