import { expect, test } from 'vitest';
import { config, PATIENTLY, project, task } from './project.ts';

test('a question pauses the run, and the printed commands carry it to a merge', async () => {
  const world = project({ 'greenlit.yaml': config('1=ask') });

  const paused = await world.greenlit('run', 'plan.md', '--jobs', '2');
  expect(paused.code).toBe(3);
  expect(paused.stdout).toContain('  Which colour for note 1?\n  The plan names none.');
  expect(paused.stdout).toContain("greenlit answer 1 'your answer' --run plan");
  expect(paused.stdout).toContain('greenlit run plan.md --jobs 2');

  expect(await world.greenlit('answer', '1', 'colour:deep', 'blue')).toMatchObject({ code: 0, stderr: '' });
  const passed = await world.greenlit('run', 'plan.md');
  expect(passed.code).toBe(0);
  expect(passed.stderr).toMatch(/task 1 +landed as/);
  expect(passed.stdout).toContain('Cost: unknown');
  expect(passed.stdout).toContain('git merge greenlit/plan');
  expect(world.git('show', 'greenlit/plan:note-1.md')).toBe('colour:deep blue');

  const shown = (await world.greenlit('status', '--run', 'plan')).stdout;
  expect(shown.replace(/Time by stage[^]*Cost by role[^]*?\n\n/, '')).toBe(passed.stdout);
  const status = JSON.parse((await world.greenlit('status', '--json')).stdout);
  expect(status).toMatchObject({ state: 'passed', tasks: [{ commit: world.git('rev-parse', 'greenlit/plan') }] });

  expect((await world.greenlit('logs')).stdout).toMatch(/asks: Which colour[^]*answered: colour:deep blue[^]*landed/);
  const { stdout: logs } = await world.greenlit('logs', '1');
  expect(logs).toMatch(/\| implementer of 1 at work[^]*\| .*is sound[^]*\| spec-reviewer of 1 at work/);
  expect(logs).not.toContain('\x1b');
  expect(await world.greenlit('logs', '9')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('1, integration'),
  });
});

test('a failed run exits 1, prints only events with --json, and says where the work is', async () => {
  const world = project({ 'plan.md': task(1) + task(2, 1), 'greenlit.yaml': config('1=refuse') });
  const { code, stdout, stderr } = await world.greenlit('run', 'plan.md', '--json');

  expect(code).toBe(1);
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.at(-1)).toMatchObject({ type: 'ended', state: 'failed' });
  expect(world.git('show', `${/kept at (\S+)/.exec(stderr)[1]}:note-1.md`)).toBe('A note');
  expect(stderr).toContain('It needs task 1, which failed.');
  expect(stderr).toContain('greenlit run plan.md --retry 1');
  expect(stderr).not.toContain('git merge');
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s pauses a run, which exits 130 and ends a follower', async (signal) => {
  const world = project({ 'greenlit.yaml': config('1=hang') });
  const run = world.start('run', 'plan.md');
  await expect.poll(world.turns, PATIENTLY).toContain('implementer 1');
  const follower = world.start('logs', '1', '--follow');
  await expect.poll(() => follower.output.stdout, PATIENTLY).toContain('implementer of 1 at work');

  run.child.kill(signal);
  expect(await run.ended).toMatchObject({ code: 130, stdout: expect.stringContaining('greenlit run plan.md') });
  expect((await follower.ended).code).toBe(0);
  expect(JSON.parse((await world.greenlit('status', '--json')).stdout).state).toBe('paused');
});

test('a run whose readers have gone away still lands its work', async () => {
  const world = project();
  const { child, ended } = world.start('run', 'plan.md', '--json');
  child.stdout.destroy();
  child.stderr.destroy();

  expect((await ended).code).toBe(0);
  expect(world.git('show', 'greenlit/plan:note-1.md')).toBe('A note');
});
