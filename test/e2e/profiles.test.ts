import { expect, test } from 'vitest';
import { PATIENTLY } from '../support/command.ts';
import { rejection, source, task, world } from '../support/world.ts';

const roles = { default: 'relay', 'cross-reviewer': 'relay' };
const SMOKE = { 'smoke_test.sh': 'true\n' };
const sequence = (turns) => turns.map(({ task: id, role, phase }) => `${id} ${phase || role}`.trim());
const forecast = async (it) => JSON.parse((await it.greenlit('check', 'plan.md', '--json')).stdout).turns.total;
/** Holds a turn until these others have begun, so that it never ends unless they run side by side. */
const meet = (it, ...others) =>
  expect.poll(() => sequence(it.turns()), PATIENTLY).toEqual(expect.arrayContaining(others));

test('strict takes one task and one stage at a time, and starts over after a refusal', async () => {
  const it = await world({
    plan: task(1) + task(2, '1') + task(3),
    files: { ...SMOKE, 'PROJECT_STATE.md': 'Billing is frozen.\n' },
    config: { profile: 'strict', roles, jobs: 5 },
    agent: ({ role, task: id, nth }) =>
      role === 'spec-reviewer' && id === '3' && nth === 1 ? rejection('No', 'src/w3.js:1') : undefined,
  });
  const expected = await forecast(it);
  const events = (await it.greenlit('run', 'plan.md', '--json')).stdout.trim().split('\n').map(JSON.parse);

  const reviews = ['spec-reviewer', 'quality-reviewer', 'cross-reviewer'];
  const of = (id) => sequence(it.turns({ task: id })).map((turn) => turn.slice(2));
  expect(of('1')).toEqual(['red', 'green', ...reviews]);
  expect(of('2')).toEqual(['pre-flight', 'red', 'green', ...reviews]);
  expect(of('3')).toEqual(['red', 'green', 'spec-reviewer', 'fix', ...reviews]);
  expect(
    it
      .turns()
      .map((turn) => turn.task)
      .join(''),
  ).toMatch(/^1+(2+3+|3+2+)$/);
  expect(it.turns()).toHaveLength(expected + 2);
  const gates = events.filter((event) => event.type === 'gate' && event.task === '2').map(({ gate }) => gate.name);
  expect(gates.join(' ')).toMatch(
    /^pre-flight red tests integrity spec-review quality-review (data )?smoke cross-review merge$/,
  );
  expect(it.turns().filter(({ prompt }) => !prompt.includes('Billing is frozen.'))).toEqual([]);
  expect(it.turns({ role: 'pre-flight' })[0].prompt).not.toMatch(/\bdiff\b|under review|change is empty/);
});

test('two-stage runs independent tasks together, spec before quality, and no dependent before both', async () => {
  const it = await world({
    plan: task(1) + task(2) + task(3, '1'),
    config: { profile: 'two-stage', roles },
    async agent({ role, phase, task: id }) {
      if (phase === 'red') await meet(it, '1 red', '2 red');
      if (role === 'spec-reviewer' && id === '1') {
        await meet(it, '2 quality-reviewer');
        expect(sequence(it.turns()).filter((turn) => /^3|^1 (quality|cross)/.test(turn))).toEqual([]);
      }
      if (role === 'quality-reviewer' && id === '1') {
        await meet(it, '1 cross-reviewer');
        expect(it.turns({ task: '3' })).toEqual([]);
      }
    },
  });
  await it.run(0);
  expect(await it.states()).toEqual(['landed', 'landed', 'landed']);
});

test('the default runs all reviews side by side', async () => {
  const it = await world({
    config: { roles },
    agent: async ({ writes }) =>
      void (writes || (await meet(it, '1 spec-reviewer', '1 quality-reviewer', '1 cross-reviewer'))),
  });
  await it.run(0);
  expect(it.turns()).toHaveLength(await forecast(it));
});

test('light has one reviewer give both verdicts, and no second model comes from roles.default', async () => {
  const it = await world({
    files: { 'quality.md': 'Mind the locks.' },
    config: { profile: 'light', prompts: { 'quality-reviewer': 'quality.md' } },
  });
  expect(await forecast(it)).toBe(4);
  const output = await it.run(0);

  expect(sequence(it.turns()).sort()).toEqual(['1 green', '1 red', '1 spec-reviewer', 'integration-reviewer']);
  expect(it.turns({ role: 'spec-reviewer' })[0].prompt).toMatch(/two questions[^]*Security[^]*Mind the locks/);
  const { tasks, confidence } = await it.status();
  const passed = tasks[0].gates.filter(({ result }) => result === 'pass').map(({ name }) => name);
  expect(passed).toEqual(expect.arrayContaining(['red', 'tests', 'integrity', 'spec-review', 'quality-review']));
  expect(confidence).toBe(85);
  expect(output.match(/no smoke_test\.sh/g)).toHaveLength(1);
});

test('a spec review from before a change to light does not stand for both verdicts', async () => {
  let signedIn = false;
  const it = await world({
    config: { profile: 'two-stage' },
    agent: ({ role }) => (role === 'quality-reviewer' && !signedIn ? { error: 'auth' } : undefined),
  });
  await it.run(3);
  signedIn = true;
  await it.run(0, '--profile', 'light');
  expect(it.turns({ role: 'spec-reviewer' }).at(-1).prompt).toContain('two questions');
});

test.each([
  ['strict', 'minor', 1],
  ['lenient', 'important', 0],
])('strictness %s with a finding that is %s: sent back %i times', async (strictness, severity, rounds) => {
  const it = await world({
    config: { strictness },
    agent: ({ role, nth }) =>
      role === 'quality-reviewer' && nth === 1 ? rejection('Flaw', 'src/w1.js:1', severity) : undefined,
  });
  await it.run(0);
  expect((await it.task(1)).rounds).toBe(rounds);
});

test("the user's gates and reviewers send work back", async () => {
  const it = await world({
    files: { 'privacy.md': 'Does it log names?' },
    config: {
      gates: { tidy: '! grep -r UNTIDY src' },
      reviewers: { privacy: { prompt: 'privacy.md' } },
      limits: { rounds: 2 },
    },
    agent({ phase, nth, prompt, honest, read }) {
      if (phase === 'green') return honest(source(1, "'w1' /* UNTIDY */"));
      if (phase === 'fix' && nth === 1) return honest(source(1, "'w1' /* NAME */"));
      if (prompt.includes('Does it log names?') && read('src/w1.js').includes('NAME'))
        return rejection('It does', 'src/w1.js:1');
    },
  });
  expect(await forecast(it)).toBe(6);
  await it.run(0);

  const [first, second] = it.turns({ phase: 'fix' });
  expect(first.prompt).toMatch(/\[tidy\][^]*UNTIDY/);
  expect(second.prompt).toContain('[privacy-reviewer] It does');
  expect((await it.task(1)).gates).toEqual(
    expect.arrayContaining(['tidy', 'privacy-review'].map((name) => expect.objectContaining({ name, result: 'pass' }))),
  );
});

test.each([
  { reviewers: { privacy: { prompt: 'plan.md', agent: 'absent' } } },
  { roles: { default: 'relay', 'pre-flight': 'absent' } },
])('a missing program stops the run before any turn: %j', async (settings) => {
  const it = await world();
  const { agents } = JSON.parse(it.git('show', 'HEAD:greenlit.yaml'));
  it.configure({ ...settings, agents: { ...agents, absent: { type: 'command', command: ['no-such-program'] } } });
  expect(await it.run(2)).toContain('"no-such-program" was not found');
  expect(it.turns()).toEqual([]);
});
