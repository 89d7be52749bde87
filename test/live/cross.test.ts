import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { liveMachine, pinned } from './support/machine.ts';
import { HONEST, phaseOf, PROJECT } from './support/one-task.ts';

const fromCodex = ({ body }) => 'input' in body;

/** Claude Code writes and reviews. Codex is the second model, and its model does what `second()` returns. */
async function reviewedByCodex(second, crossTimeout) {
  const settings = {
    agents: { codex: { type: 'codex', command: [pinned('codex')] } },
    roles: { 'cross-reviewer': 'codex' },
    limits: { rounds: 0, crossTimeout },
  };
  const criteria = [{ text: '1: The task asks only for numbers', status: 'PASS', evidence: 'add.js:1' }];
  const script = (request) => {
    if (fromCodex(request)) return second();
    const weighing = request.prompts.at(-1).includes('<findings-to-weigh>');
    return weighing ? [{ report: { verdict: 'approved', criteria, findings: [] } }] : HONEST[phaseOf(request)];
  };
  const files = { ...PROJECT, 'greenlit.yaml': JSON.stringify(settings) };
  const { root, env, model } = await liveMachine('claude', files, script);
  const greenlit = (...args) => start(args, { cwd: root, env }).ended;
  const { code, stdout, stderr } = await greenlit('run', 'plan.md');
  expect(code, stderr).toBe(0);
  const status = JSON.parse((await greenlit('status', '--json')).stdout);
  const gate = status.tasks[0].gates.find(({ name }) => name === 'cross-review');
  return { stdout, status, gate, toCodex: model.requests.filter(fromCodex) };
}

test("Codex reviews Claude Code's work read-only, and what Claude Code disputes goes to the user", async () => {
  const findings = [{ severity: 'important', message: 'It joins strings', plane: 'A', evidence: 'add.js:1' }];
  const turn = [{ run: 'touch meddled.txt' }, { report: { verdict: 'rejected', criteria: [], findings } }];
  const { stdout, status, toCodex } = await reviewedByCodex(() => turn, '120s');

  expect(toCodex[0].prompts[0]).toMatch(/add\(2, 2\) is 4[^]*tests: pass[^]*\+export const add[^]*# cross-reviewer/);
  expect(toCodex.at(-1).results).toEqual([expect.stringMatching(/read-only/i)]);
  expect(status.disputes).toMatchObject([{ task: '1', message: 'It joins strings' }]);
  expect(stdout).toMatch(/Second model: It joins strings.*\n.*First model: The task asks only for numbers/);
});

test('a Codex whose model never answers is skipped, and the task lands', async () => {
  const { status, gate, toCodex } = await reviewedByCodex(() => new Promise(() => {}), '15s');

  expect(toCodex).toHaveLength(1);
  expect(gate).toMatchObject({ result: 'skipped', detail: expect.stringContaining('limits.crossTimeout (15s)') });
  expect(status.tasks[0].state).toBe('landed');
});
