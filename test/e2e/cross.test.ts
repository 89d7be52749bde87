import { expect, test } from 'vitest';
import { rejection, source, task, world } from '../support/world.ts';

const roles = { default: 'relay', 'cross-reviewer': 'relay' };
const finding = (message, severity = 'important') => ({ severity, message, plane: 'A', evidence: 'src/w1.js:1' });
const weighs = ({ prompt }) => prompt.includes('<findings-to-weigh>');
const crossGate = ({ gates }) => gates.find(({ name }) => name === 'cross-review');

test('agreed findings are fixed and looked at again, and the rest go to the user with both sides', async () => {
  const it = await world({
    config: { roles },
    agent(turn) {
      if (turn.role === 'cross-reviewer' && turn.nth === 1) {
        const findings = [finding('Real'), finding('Imagined'), finding('Forgotten'), finding('Nit', 'minor')];
        return { verdict: 'rejected', findings };
      }
      if (weighs(turn)) {
        const criteria = [
          { text: 'Finding 2: It takes no input', status: 'PASS', evidence: 'src/w1.js:1' },
          { text: '1: So it is', status: 'FAIL' },
        ];
        return { verdict: 'rejected', criteria };
      }
      if (turn.phase === 'fix') return turn.honest(source(1, "'w1' /* mended */"));
    },
  });
  const output = await it.run(0);

  const [first, again] = it.turns({ role: 'cross-reviewer' });
  expect(first.prompt).toMatch(/returns "w1"[^]*tests: pass[^]*\+export const word/);
  expect(again.prompt).toMatch(/already-with-the-user[^]*Imagined[^]*your-earlier-problems>\n- Real[^]*mended/);
  const [weighing, ...more] = it.turns().filter(weighs);
  expect([weighing.role, more, it.turns({ session: weighing.session })]).toEqual(['quality-reviewer', [], [weighing]]);
  expect(weighing.prompt).not.toContain('Nit');
  const { prompt } = it.turns({ phase: 'fix' })[0];
  expect(prompt).toContain('[cross-reviewer] Real');
  expect(prompt).not.toMatch(/Imagined|Forgotten/);

  const status = await it.status();
  expect(status.disputes).toMatchObject([
    { task: '1', message: 'Imagined', reply: 'It takes no input (src/w1.js:1)' },
    { task: '1', message: 'Forgotten', reply: expect.stringContaining('Not weighed') },
  ]);
  expect(status.findings).toMatchObject([{ message: 'Nit', from: 'cross-reviewer' }]);
  expect(status.confidence).toBe(80);
  expect(output).toMatch(/Second model: Imagined.*\n +First model: It takes no input[^]*Confidence: 80 of 100/);
});

test('whatever goes wrong with the second model, it is skipped with no wait and the task lands', async () => {
  const faults = {
    1: () => ({ error: 'rate_limit', retryAfterSeconds: 3600 }),
    2: () => ({ error: 'auth' }),
    3: () => ({ stdout: '', exitCode: 1 }),
    4: () => ({ verdict: 'perhaps' }),
    5: () => ({ abort: { cause: 'low_confidence', detail: 'Unsure' } }),
  };
  const it = await world({
    plan: Object.keys(faults)
      .map((id) => task(id))
      .join(''),
    config: { roles },
    agent: (turn) => (turn.role === 'cross-reviewer' ? faults[turn.task]() : undefined),
  });
  await it.run(0);

  const { tasks } = await it.status();
  expect(tasks.map(crossGate)).toMatchObject(
    [/rate limit/, /auth/, /exited with code 1/, /invalid reports/, /Unsure/].map((reason) => ({
      result: 'skipped',
      detail: expect.stringMatching(reason),
    })),
  );
  expect(tasks.map(({ id }) => it.turns({ role: 'cross-reviewer', task: id }).length)).toEqual([1, 1, 1, 3, 1]);
});

test('a look that timed out does not count as an earlier look', async () => {
  const it = await world({
    config: { roles, limits: { crossTimeout: '5s' } },
    agent({ role, nth }) {
      if (role === 'cross-reviewer') return new Promise(() => {});
      if (role === 'spec-reviewer' && nth === 1) return rejection('An extra', 'src/w1.js:1');
    },
  });
  await it.run(0);

  expect(crossGate(await it.task(1))).toMatchObject({ result: 'skipped', detail: expect.stringContaining('(5s)') });
  expect(it.turns({ role: 'cross-reviewer' }).map(({ prompt }) => prompt.includes('Review it now'))).toEqual([
    true,
    true,
  ]);
});

test('a missing program is named by check, and skipped by a run', async () => {
  const it = await world();
  const { agents } = JSON.parse(it.git('show', 'HEAD:greenlit.yaml'));
  const absent = { type: 'codex', command: ['no-such-program'] };
  it.configure({ agents: { ...agents, absent }, roles: { ...roles, 'cross-reviewer': 'absent' } });

  expect(await it.run(0)).toContain('The cross-reviewer "absent" was not found');
  expect(crossGate(await it.task(1)).result).toBe('skipped');
});

test('the budget pauses it, and a finding that cannot be weighed is disputed', async () => {
  const it = await world({
    config: { roles, profile: 'strict' },
    agent(turn) {
      if (turn.role === 'cross-reviewer') return rejection('A doubt', 'src/w1.js:1');
      if (weighs(turn)) return { stdout: '', exitCode: 1 };
      if (turn.role === 'quality-reviewer')
        return { verdict: 'approved', usage: { inputTokens: 1, outputTokens: 1, costUsd: 1 } };
    },
  });
  await it.run(3, '--budget', '1');
  expect(it.turns({ role: 'cross-reviewer' })).toEqual([]);
  expect((await it.status()).confidence).toBeLessThan(70);

  await it.run(0);
  expect((await it.status()).disputes).toMatchObject([{ reply: expect.stringMatching(/^Not weighed.*3 tries/) }]);
  expect(it.turns({ phase: 'fix' })).toEqual([]);
});
