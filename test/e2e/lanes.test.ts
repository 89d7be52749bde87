import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { writeFiles } from '../support/scratch.ts';
import { nodeTest, rejection, source, task, world } from '../support/world.ts';

const boxed = (id, needs) => `${task(id, needs)}- [ ] Write it\n\n`;
const LANES = ['greenlit/plan-lane-1', 'greenlit/plan-lane-2'];

async function exits(code, ending) {
  const { stdout, stderr, ...ended } = await ending;
  expect(ended.code, stderr + stdout).toBe(code);
  return stdout + (code === 2 ? stderr : '');
}

function branch(w, name, ...commits) {
  w.git('switch', '-qc', name, 'main');
  for (const [files, message] of commits) w.commit(files, message);
  w.git('switch', '-q', 'main');
}

test('a split plan, run in lanes and integrated, gives the same tree as one run', { timeout: 180_000 }, async () => {
  const w = await world({ plan: boxed(1) + boxed(2, 1) + boxed(3, 1) + boxed(4, '2, 3') });
  await w.run(0);
  const printed = await exits(0, w.greenlit('handoff', 'plan.md', '--split', '2'));
  expect(printed.match(/(?<=^ {2})(greenlit|git) .*/gm)).toEqual([
    'greenlit run plan-groundwork.json',
    'git merge greenlit/plan-groundwork',
    'greenlit run plan-lane-1.json',
    'greenlit run plan-lane-2.json',
    `greenlit integrate ${LANES.join(' ')}`,
    'git merge greenlit/integration',
    'greenlit run plan-joining.json',
    'git merge greenlit/plan-joining',
  ]);
  await exits(0, w.greenlit('check', 'plan-lane-1.json'));
  expect(await exits(2, w.greenlit('run', 'plan-lane-1.json'))).toContain('runs after task 1');
  await exits(0, w.greenlit('run', 'plan-groundwork.json'));
  w.git('merge', 'greenlit/plan-groundwork');

  const clone = join(w.scratch, 'clone');
  w.git('clone', '-q', '-c', 'user.name=Other', '-c', 'user.email=other@example.invalid', '.', clone);
  writeFiles(clone, { 'plan-lane-2.json': readFileSync(join(w.root, 'plan-lane-2.json')) });
  await Promise.all([
    exits(0, w.greenlit('run', 'plan-lane-1.json')),
    exits(0, start(['run', 'plan-lane-2.json'], { cwd: clone, env: w.env }).ended),
  ]);
  w.git('fetch', '-q', clone, `${LANES[1]}:${LANES[1]}`);

  const [tips, spent] = [w.git('rev-parse', 'main', ...LANES), w.turns().length];
  await exits(0, w.greenlit('integrate', ...LANES));
  expect(w.git('rev-parse', 'main', ...LANES)).toBe(tips);
  // This repository has no record of the other clone's reviews.
  const asked = w.turns().slice(spent);
  expect(new Set(asked.map(({ role, task: id }) => `${role} ${id}`))).toEqual(
    new Set(['spec-reviewer 3', 'quality-reviewer 3', 'integration-reviewer ']),
  );
  await exits(0, w.greenlit('integrate', ...LANES));
  expect(w.turns()).toHaveLength(spent + asked.length);

  w.git('merge', 'greenlit/integration');
  await exits(0, w.greenlit('run', 'plan-joining.json'));
  w.git('merge', 'greenlit/plan-joining');
  expect(w.git('rev-parse', 'HEAD^{tree}')).toBe(w.git('rev-parse', 'greenlit/plan^{tree}'));
  expect(w.git('show', 'HEAD:plan.md').match(/\[x\]/g)).toHaveLength(4);
  expect(w.git('log', '--format=%s', `${w.base}..`).split('\n').sort()).toEqual([
    '[groundwork] Add word 1',
    '[joining] Add word 4',
    '[lane-1] Add word 2',
    '[lane-2] Add word 3',
  ]);
});

test("a lane's change to another lane's file or table is sent back, whatever it declares", async () => {
  const strays = { ...source(2), 'fix.sql': 'UPDATE rates\nSET x = 1;\n' };
  const testChanges = Object.keys(strays).map((file) => ({ file, reason: 'Needed' }));
  const w = await world({
    plan: task(1) + task(2, 'none', '\nIt fills the `rates` table.\n'),
    agent: (turn) => (turn.writes && turn.phase !== 'red' ? { ...turn.honest(strays), testChanges } : undefined),
  });
  await exits(0, w.greenlit('handoff', 'plan.md', '--split', '2'));
  await exits(1, w.greenlit('run', 'plan-lane-1.json'));
  const { reason } = await w.task(1);
  expect(reason).toContain("src/w2.js was added, and is outside this work's scope");
  expect(reason).toContain('fix.sql changes the table rates');
});

test('handoff writes nothing when a file is in the way, and may be repeated', async () => {
  const w = await world({ plan: task(1) + task(2), files: { 'plan-lane-2.json': 'mine' } });
  expect(await exits(2, w.greenlit('handoff', 'plan.md', '--split', '2'))).toContain('plan-lane-2.json exists');
  expect(existsSync(join(w.root, 'plan-lane-1.json'))).toBe(false);
  expect(w.git('status', '--porcelain')).toBe('');
  const again = () => exits(0, w.greenlit('handoff', 'plan.md', '--split', '2', '--out', 'lanes', '--json'));
  expect(await again()).toBe(await again());
});

test('a conflict between branches goes to a fixer, whose work is reviewed', async () => {
  const w = await world({
    agent({ writes, write }) {
      if (!writes) return;
      write({ 'notes.txt': 'a\nb\n' });
      return { status: 'done', summary: 'Keep both' };
    },
  });
  branch(w, 'a', [{ 'notes.txt': 'draft\n' }, 'Note a'], [{ 'notes.txt': 'a\n' }, 'Mend the note']);
  branch(w, 'b', [{ 'notes.txt': 'b\n' }, 'Note b']);
  await exits(0, w.greenlit('integrate', 'a', 'b'));
  expect(w.git('show', 'greenlit/integration:notes.txt')).toBe('a\nb');
  expect(w.git('rev-list', '--count', 'main..greenlit/integration')).toBe('2');
  const [fix, ...more] = w.turns({ writes: true });
  expect([fix.role, more]).toEqual(['fixer', []]);
  expect(w.turns({ role: 'spec-reviewer', task: fix.task })).toHaveLength(2);
});

test('a failure that appears only together goes to a fixer, who may not drop the test that shows it', async () => {
  const says = nodeTest('says', '../src/w1.js', 'word()', 'hello');
  const w = await world({
    files: { 'src/old.js': "export const old = 'hello';\n" },
    agent({ writes, write, nth }) {
      if (!writes) return;
      write(nth === 1 ? { 'test/w1.test.js': null } : { 'test/w1.test.js': says, ...source(1, "'hello'") });
      return { status: 'done', summary: 'Mend it' };
    },
  });
  const uses = "import { old } from './old.js';\nexport const word = () => old;\n";
  branch(w, 'a', [{ 'src/old.js': null }, 'Drop the old word']);
  branch(w, 'b', [{ 'src/w1.js': uses, 'test/w1.test.js': says }, 'Use the old word']);
  await exits(0, w.greenlit('integrate', 'a', 'b', '--profile', 'strict'));
  const prompts = w.turns({ role: 'fixer' }).map(({ prompt }) => prompt);
  expect(prompts).toEqual([expect.stringContaining('fails together'), expect.stringContaining('were removed')]);
  expect(w.git('show', 'greenlit/integration:test/w1.test.js')).toBe(says.trim());
});

test('an amended lane commit is not taken for proved, and unknown branches cost nothing', async () => {
  const w = await world({
    plan: task(1) + task(2),
    agent: ({ role }) => (role === 'fixer' ? { status: 'done', summary: 'Nothing to mend' } : undefined),
  });
  expect(await exits(2, w.greenlit('integrate', 'nope'))).toContain('There is no branch nope');
  expect(await exits(2, w.greenlit('integrate', 'main'))).toContain('already has every commit');
  expect(w.turns()).toEqual([]);
  await exits(0, w.greenlit('handoff', 'plan.md', '--split', '2'));
  await exits(0, w.greenlit('run', 'plan-lane-1.json'));
  w.git('switch', '-q', LANES[0]);
  w.git('rm', '-q', 'test/greet.test.js');
  w.git('commit', '-q', '--amend', '--no-edit');
  w.git('switch', '-q', 'main');
  const printed = await exits(1, w.greenlit('integrate', LANES[0]));
  expect(printed).toContain('were removed or are not run');
  expect(printed).toContain(`greenlit integrate ${LANES[0]} --retry 1`);
  expect(w.git('branch', '--list', 'greenlit/integration')).toBe('');
});

test('review passes a sound branch, and changes nothing', async () => {
  const w = await world();
  expect(await exits(2, w.greenlit('review'))).toContain('no default branch');
  w.git('switch', '-qc', 'feature');
  expect(await exits(2, w.greenlit('review'))).toContain('nothing to review');
  w.commit({ ...source(1), 'test/w1.test.js': nodeTest('says', '../src/w1.js', 'word()', 'w1') }, 'Say the first word');
  writeFiles(w.root, source(1, 'broken'));
  const state = () => [w.git('for-each-ref'), w.git('status', '--porcelain')];
  const before = state();
  const printed = await exits(0, w.greenlit('review'));
  for (const text of ['RED could not be checked', 'not reviewed: src/w1.js', 'tests: pass', 'spec-review: pass'])
    expect(printed).toContain(text);
  expect(state()).toEqual(before);
  expect(w.turns({ writes: true })).toEqual([]);
  expect(w.turns({ role: 'spec-reviewer' })[0].prompt).toContain('Say the first word');
  expect(await exits(0, w.greenlit('status'))).not.toContain('landed');
});

test('a branch cannot loosen its review through the test command, and is reviewed although a gate fails', async () => {
  const w = await world({
    agent: ({ role }) => (role === 'quality-reviewer' ? rejection('Says goodbye', 'src/greet.js:1') : undefined),
  });
  const review = async () => JSON.parse(await exits(1, w.greenlit('review', 'main', '--json')));
  const results = ({ gates }) => Object.fromEntries(gates.map(({ name, result }) => [name, result]));
  w.git('switch', '-qc', 'feature');
  w.configure({ test: 'true' });
  w.commit({ 'src/greet.js': "export const greet = () => 'bye';\n" });
  const first = await review();
  expect(results(first)).toMatchObject({
    red: 'skipped',
    tests: 'fail',
    'spec-review': 'pass',
    'quality-review': 'fail',
  });
  expect(first.findings).toMatchObject([{ from: 'quality-reviewer', message: 'Says goodbye' }]);

  w.git('checkout', 'main', '--', 'greenlit.yaml');
  w.commit({ 'package.json': '{ "type": "module", "scripts": { "test": "true" } }\n' });
  expect(results(await review())).toMatchObject({ integrity: 'fail' });
});

test('a paused review carries on, and pays for no finished turn twice', async () => {
  const w = await world({
    agent: ({ role, nth }) => (role === 'quality-reviewer' && nth === 1 ? { error: 'auth' } : undefined),
  });
  w.git('switch', '-qc', 'feature');
  w.commit(source(1));
  await exits(3, w.greenlit('review', 'main'));
  expect(await exits(0, w.greenlit('status'))).toContain('greenlit review main');
  await exits(0, w.greenlit('review', 'main'));
  expect(w.turns({ role: 'quality-reviewer' })).toHaveLength(2);
  expect(w.turns({ role: 'spec-reviewer' })).toHaveLength(1);
});
