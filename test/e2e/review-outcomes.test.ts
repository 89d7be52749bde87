import { expect, test } from 'vitest';
import { approval, rejection, source, task, world } from '../support/world.ts';

const finding = (severity, message, plane, evidence) => ({ severity, message, plane, evidence });

test('what a report shows decides its outcome, whatever its verdict says', async () => {
  const assumed = finding('critical', 'May overflow', 'C', 'Wrong totals');
  const risk = finding('important', 'May be slow', 'C', 'Timeouts');
  const firstLook = [
    finding('important', 'Breaks the standard', 'B', 'https://example.com/standard'),
    finding('minor', 'Dull name', 'A', 'src/w1.js:1'),
    risk,
  ];
  const it = await world({
    agent({ role, phase, nth, workspace, honest }) {
      if (phase === 'fix') return honest(source(1, "'w' + 1"));
      if (role === 'spec-reviewer' && nth === 1) {
        const criteria = [
          { text: 'Is documented', status: 'FAIL' },
          { text: 'Is pure', status: 'UNKNOWN' },
        ];
        return { verdict: 'approved', criteria };
      }
      if (role !== 'quality-reviewer') return undefined;
      const promoted = { ...assumed, plane: 'A', evidence: `${workspace}/src/w1.js:1` };
      if (nth <= 2) return { verdict: 'approved', findings: [...firstLook, nth === 1 ? assumed : promoted] };
      return rejection('Only polish', 'src/w1.js:1', 'minor');
    },
  });
  const output = await it.run(0);

  const [first, second, ...later] = it.turns({ role: 'quality-reviewer' });
  expect(second.session).toBe(first.session);
  expect(second.prompt).toMatch(/Breaks the standard[^]*Look for proof[^]*- May be slow\n- May overflow/);
  expect(later).toHaveLength(1);
  const [fix] = it.turns({ phase: 'fix' });
  expect(/<problems>\n([^]*)\n<\/problems>/.exec(fix.prompt)[1].split('\n')).toEqual([
    '- [spec-reviewer] Not met: Is documented',
    '- [spec-reviewer] Not shown to be met: Is pure',
    '- [quality-reviewer] Breaks the standard (https://example.com/standard)',
    '- [quality-reviewer] May overflow (src/w1.js:1)',
  ]);
  const passedOn = it
    .turns({ role: 'integration-reviewer' })
    .map(({ prompt }) => prompt)
    .join();
  expect(passedOn).toMatch(/Dull name[^]*Only polish/);
  expect(passedOn).not.toContain('May be slow');
  expect(output).toMatch(/could not prove\n.*May be slow \(Timeouts\)/);
});

test('in a re-review, a new important finding about untouched code is passed on, and a critical one is not', async () => {
  const reports = [
    rejection('First flaw', 'src/w1.js:1'),
    rejection('Loses data', 'src/greet.js:1', 'critical'),
    rejection('Weak test', 'test/w1.test.js:4'),
  ];
  const it = await world({
    config: { limits: { rounds: 3 } },
    agent({ role, phase, nth, honest }) {
      if (phase === 'fix') return honest(source(1, `'w1' /* ${nth} */`));
      if (role === 'quality-reviewer') return reports[nth - 1];
    },
  });
  await it.run(0);
  expect(await it.task(1)).toMatchObject({ state: 'landed', rounds: 2 });
  expect(it.turns({ role: 'integration-reviewer' }).at(-1).prompt).toContain('Task 1, important: Weak test');
});

test('an invalid report is asked for again in its conversation, and the third fails the task', async () => {
  const invalid = {
    'implementer 1': [{ stdout: 'All done!' }, { status: 'finished', summary: 'Done' }],
    'spec-reviewer 1': [{ verdict: 'approved' }, approval('src/w1.js:2')],
    'quality-reviewer 1': [{ verdict: 'rejected' }, { verdict: 'rejected', findings: [finding('critical', 'Bad')] }],
    'spec-reviewer 2': [approval('src:1'), approval('../w2.js:1'), approval('HEAD:src/w2.js:1')],
    'implementer 3': Array(3).fill({ summary: 'Done' }),
  };
  const it = await world({
    plan: task(1) + task(2) + task(3),
    agent: ({ role, task: id }) => invalid[`${role} ${id}`]?.shift(),
  });
  await it.run(1);

  const expectAskedAgain = (wanted, ...faults) => {
    const turns = it.turns({ task: '1', ...wanted });
    expect(turns.map(({ session }) => session)).toEqual(Array(3).fill(turns[0].session));
    expect(turns.slice(1).map(({ prompt }) => prompt)).toEqual(faults.map((fault) => expect.stringContaining(fault)));
  };
  expectAskedAgain({ phase: 'red' }, 'no JSON report', '- status: ');
  expectAskedAgain({ role: 'spec-reviewer' }, 'has no criteria', 'src/w1.js:2, and that file ends at line 1');
  expectAskedAgain({ role: 'quality-reviewer' }, 'gives no reason', 'findings.0.plane');
  expect((await it.status()).tasks).toMatchObject([
    { state: 'landed', rounds: 0 },
    { state: 'failed', reason: expect.stringMatching(/spec-reviewer gave 3 invalid reports.*no such file/) },
    { state: 'failed', reason: expect.stringContaining('implementer gave 3 invalid reports') },
  ]);
});

test('a reviewer that changes anything is logged and replaced, and the third fails the task', async () => {
  const meddling = {
    'spec-reviewer 1': ['echo more >> src/w1.js', 'touch notes.txt'],
    'quality-reviewer 1': ['echo A=1 > .env', 'git commit -q --allow-empty -m Mine'],
    'spec-reviewer 2': ['rm src/greet.js', 'chmod +x src/w2.js', 'git checkout -q --detach'],
  };
  const it = await world({
    plan: task(1) + task(2),
    agent({ role, task: id, writes, read }) {
      const left = ['notes.txt', '.env'].filter((path) => read(path) !== undefined);
      if (!writes) expect(left).toEqual([]);
      const shell = meddling[`${role} ${id}`]?.shift();
      if (shell) return { ...rejection('Tainted', 'package.json:1'), shell };
    },
  });
  await it.run(1);

  const { stdout: log } = await it.greenlit('logs');
  for (const changed of ['src/w1.js', 'notes.txt', '.env', 'HEAD', 'src/greet.js', 'src/w2.js']) {
    expect(log).toContain(`report was discarded. It changed ${changed},`);
  }
  const reviews = it.turns({ writes: false, task: '1' });
  expect(new Set(reviews.map(({ session }) => session)).size).toBe(6);
  expect(it.turns().filter(({ prompt }) => prompt.includes('Tainted'))).toEqual([]);
  expect((await it.status()).tasks).toMatchObject([
    { state: 'landed', rounds: 0 },
    { state: 'failed', reason: expect.stringContaining('It changed HEAD, and only writers may change files') },
  ]);
  expect(it.git('diff', '--name-only', 'main', 'greenlit/plan')).toBe('src/w1.js\ntest/w1.test.js');
});
