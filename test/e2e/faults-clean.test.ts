import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { PATIENTLY } from '../support/command.ts';
import { source, world } from '../support/world.ts';

const clean = async (it, ...flags) => {
  const { code, stdout, stderr } = await it.greenlit('clean', ...flags);
  expect(code, stderr).toBe(0);
  return stdout;
};
const runRefs = (it) => it.git('for-each-ref', 'refs/greenlit');

test('a finished run goes with its workspaces and refs, unless it has the only copy of its commits', async () => {
  const it = await world();
  expect(await clean(it)).toBe('There is nothing to remove.\n');
  await it.run(0);
  const tip = it.git('rev-parse', 'greenlit/plan');
  it.git('branch', '-D', 'greenlit/plan');
  expect(await clean(it)).toMatch(/^Kept the run "plan": it holds unlanded work on task 1.*\nRemoved \d+ workspaces/);
  expect(it.turns().filter(({ workspace }) => existsSync(workspace))).toEqual([]);

  it.git('branch', 'greenlit/plan', tip);
  expect(await clean(it)).toBe('Removed the run "plan".\n');
  expect(existsSync(join(it.root, '.git/greenlit/runs/plan'))).toBe(false);
  expect(runRefs(it)).toBe('');
  expect(it.landed('src/w1.js')).toContain('w1');
});

test("a failed task's work goes only with --force", async () => {
  const agent = (turn) => (turn.phase === 'green' ? turn.honest(source(1, "'no'")) : undefined);
  const it = await world({ agent, config: { limits: { rounds: 0 } } });
  await it.run(1);
  expect(await clean(it)).toContain('greenlit clean --run plan --force');
  expect(it.git('show', `${(await it.task(1)).ref}:src/w1.js`)).toContain('no');
  expect(await clean(it, '--run', 'plan', '--force')).toContain('Removed the run "plan", with unlanded work on task 1');
  expect(runRefs(it)).toBe('');
});

test("a live run is left alone; a killed run's agent is ended, and its half-done edits are kept", async () => {
  const it = await world({
    agent(turn) {
      if (turn.nth > 1 || turn.phase !== 'red') return undefined;
      turn.write({ 'src/half.js': '// Half done\n' });
      return new Promise(() => {});
    },
  });
  const running = it.start('run', 'plan.md');
  await vi.waitFor(() => expect(it.turns()).toHaveLength(1), PATIENTLY);
  const relay = JSON.parse(it.git('show', 'HEAD:greenlit.yaml')).agents.relay.command.join(' ');
  expect(await clean(it, '--force')).toContain('Kept the run "plan": it is running.');

  running.child.kill('SIGKILL');
  await running.ended;
  expect(await clean(it)).toContain('Kept 1 workspace');
  expect(execFileSync('ps', ['-Ao', 'args'], { encoding: 'utf8' })).not.toContain(relay);
  await it.run(0);
  expect(it.landed('src/half.js')).toBe('// Half done');
});
