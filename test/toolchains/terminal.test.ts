import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { assumed, drafted, planning } from '../support/planning.ts';
import { config, PATIENTLY, project, task } from '../cli/project.ts';

/** Runs the plan at a real terminal, on a tmux server of the test's own. */
function runAtTerminal({ root, scratch, env }, words = 'run plan.md') {
  const program = findProgram('tmux');
  if (!program) throw new Error('These tests need tmux on PATH.');
  const tmux = (...args) =>
    execFileSync(program, ['-S', join(scratch, 'tmux'), '-f', '/dev/null', ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
  const script = `trap : INT; "$0" "$1" ${words}; echo "exit $?"; read -r line`;
  tmux('new-session', '-d', '-x', '120', '-y', '150', 'sh', '-c', script, process.execPath, process.env.GREENLIT_BIN);
  onTestFinished(() => void tmux('kill-session'));
  const screen = () => tmux('capture-pane', '-p').trimEnd();
  return {
    screen,
    tmux,
    keys: (...keys) => tmux('send-keys', ...keys),
    shows: (pattern) => expect.poll(screen, PATIENTLY).toMatch(pattern),
  };
}

const PROMPT = /Your answer[^\n]*:$/;

test('questions are asked in place, one at a time, while progress is held back', async () => {
  const world = project({ 'plan.md': task(1) + task(2) + task(3), 'greenlit.yaml': config('1=ask', '2=ask') });
  const states = async () => JSON.parse((await world.greenlit('status', '--json')).stdout).tasks.map((t) => t.state);
  const terminal = runAtTerminal(world);

  await terminal.shows(PROMPT);
  terminal.keys('colour:re');
  await expect.poll(states, PATIENTLY).toEqual(['waiting', 'waiting', 'landed']);
  expect(terminal.screen()).toMatch(/: colour:re$/);
  const [first, ...others] = terminal.screen().match(/(?<=Question from task )\d/g);
  expect(others).toEqual([]);

  const second = 3 - first;
  terminal.keys('d', 'Enter');
  await terminal.shows(new RegExp(`Question from task ${second}[^]*${PROMPT.source}`));
  terminal.keys('colour:blue', 'Enter');
  await terminal.shows(/exit \d/);
  expect(terminal.screen()).toMatch(/task 3 +landed[^]*exit 0$/);
  expect(world.git('show', `greenlit/plan:note-${first}.md`)).toBe('colour:red');
  expect(world.git('show', `greenlit/plan:note-${second}.md`)).toBe('colour:blue');
});

test.each([
  ['C-c', 130],
  ['C-d', 3],
  ['Enter', 3],
])('%s at a question exits %i and leaves it open', async (key, code) => {
  const terminal = runAtTerminal(project({ 'greenlit.yaml': config('1=ask') }));
  await terminal.shows(PROMPT);
  terminal.keys(key);
  await terminal.shows(/exit \d/);
  expect(terminal.screen()).toMatch(new RegExp(`greenlit answer 1[^]*exit ${code}$`));
});

test('an answer from another terminal withdraws the question', async () => {
  const world = project({ 'greenlit.yaml': config('1=ask') });
  const terminal = runAtTerminal(world);
  await terminal.shows(PROMPT);
  expect((await world.greenlit('answer', '1', 'colour:green')).stdout).toBe('The run has your answer.\n');
  await terminal.shows(/exit \d/);
  expect(terminal.screen()).toMatch(/^[\d:]+ +task 1 +answered: colour:green[^]*exit 0$/m);
  expect(world.git('show', 'greenlit/plan:note-1.md')).toBe('colour:green');
});

test.each([
  ['y', 'codex', { agent: 'codex' }],
  ['', 'none', undefined],
])('the first run offers a second agent, and remembers the answer "%s"', async (typed, setting, assigned) => {
  // A stand-in that is never signed in. Claude Code is pointed at nothing, so that no real one can be offered.
  const settings = config()
    .replace('  cross-reviewer: none\n', '')
    .replace(
      'agents:\n',
      'agents:\n  claude: { type: claude, command: [absent] }\n  codex: { type: codex, command: [./second] }\n',
    );
  const world = project({ 'greenlit.yaml': settings, '.gitignore': 'second\n' });
  writeFileSync(join(world.root, 'second'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const reviewer = async () => JSON.parse((await world.greenlit('check', '--json')).stdout).agents['cross-reviewer'];
  expect(await reviewer()).toBeUndefined();

  const first = runAtTerminal(world);
  await first.shows(/codex is installed[^]*\[y\/N\]$/);
  first.keys(...typed, 'Enter');
  await first.shows(/exit \d/);
  expect(first.screen()).toMatch(new RegExp(`greenlit.yaml:\\s+roles:\\s+cross-reviewer: ${setting}[^]*exit 0$`));
  expect(first.screen().includes('cross review skipped')).toBe(assigned !== undefined);
  expect(await reviewer()).toEqual(assigned);
  expect(world.git('status', '--porcelain')).toBe('');

  const second = runAtTerminal({ ...world, scratch: world.env.HOME });
  await second.shows(/exit 0$/);
  expect(second.screen()).not.toContain('is installed');
});

test('plan asks about each assumption, follows what it is told, and writes only what was approved', async () => {
  const planner = ({ nth }) => drafted({ approach: `Draft ${nth}`, assumptions: [assumed(['1'])] });
  const world = await planning({ roles: { planner } });
  const terminal = runAtTerminal(world, 'plan Add words --out plan.md');

  await terminal.shows(/Assumed by task 1\n +The service accepts w2[^]*leaves it open\):$/);
  terminal.keys('Only lower case', 'Enter');
  await terminal.shows(/Draft 2[^]*read later\):$/);
  terminal.keys('Use one file', 'Enter');
  await terminal.shows(/Draft 3[^]*read later\):$/);
  expect(existsSync(join(world.root, 'plan.md'))).toBe(false);
  terminal.keys('yes', 'Enter');
  await terminal.shows(/To run it\n +greenlit run plan.md\nexit 0$/);

  expect(world.turns({ role: 'planner' })[2].prompt).toMatch(/Answer: Only lower case[^]*Answer: Use one file/);
  const plan = readFileSync(join(world.root, 'plan.md'), 'utf8');
  expect(plan).toMatch(/Draft 3[^]*Answer: Only lower case/);
  expect(plan).not.toContain('Open assumption');
});

test.each([
  [['no', 'Enter'], 1, false],
  [['C-c'], 130, false],
  [['Enter'], 0, true],
])('%j at the approval of a plan exits %i', async (keys, code, written) => {
  const world = await planning();
  const terminal = runAtTerminal(world, 'plan Add words --out plan.md');
  await terminal.shows(/read later\):$/);
  terminal.keys(...keys);
  await terminal.shows(/exit \d+$/);
  expect(terminal.screen()).toMatch(new RegExp(`exit ${code}$`));
  expect(existsSync(join(world.root, 'plan.md'))).toBe(written);
});

test('the board follows the agent, leaves no copy of itself after a resize, and goes when the run ends', async () => {
  const terminal = runAtTerminal(project({ 'greenlit.yaml': config('1=hang') }));
  await terminal.shows(/▸ 1 ◐···· Note 1 .*\n +implementer: implementer of 1 at work\n░+ {2}0\/1 landed/);
  terminal.tmux('resize-window', '-x', '40', '-y', '100');
  await terminal.shows(/\n +implementer: implementer of …\n/);
  expect(terminal.tmux('capture-pane', '-p', '-S', '-').match(/▸ 1/g)).toHaveLength(1);
  terminal.keys('C-c');
  await terminal.shows(/exit 130/);
  expect(terminal.screen()).not.toContain('░');
});
