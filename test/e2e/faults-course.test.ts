import { randomUUID } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { start } from '../support/command.ts';
import { writeFiles } from '../support/scratch.ts';
import { rejection, source, task, world } from '../support/world.ts';

const BRANCH = 'greenlit/plan';
const plan = (...tasks) => ({ 'plan.md': `# Words\n\n${tasks.join('')}` });
const subjects = (it) => it.git('log', '--reverse', '--format=%s', BRANCH).split('\n');
const shelf = (it) => it.git('for-each-ref', '--format=%(refname)', 'refs/greenlit/plan/[0-9]*');
const writerTurns = (it) => it.turns({ writes: true }).length;

function collectGarbage(it) {
  it.git('reflog', 'expire', '--expire=now', '--all');
  it.git('gc', '-q', '--prune=now');
}

/** A commit on the run's branch, made in a worktree that is gone afterwards. */
function commitOnBranch(it, files, message) {
  const side = join(it.scratch, 'side');
  it.git('worktree', 'add', '-q', side, BRANCH);
  writeFiles(side, files);
  it.git('-C', side, 'add', '-A');
  it.git('-C', side, 'commit', '-qm', message);
  it.git('worktree', 'remove', side);
}

/** A writer of task `state.id` that gets it wrong while `state.wrong` is set. */
const clumsy = (state) => (turn) => {
  if (!turn.writes || turn.phase === 'red' || turn.task !== state.id) return undefined;
  return turn.honest(state.wrong ? source(state.id, `'no${turn.nth}'`) : {});
};

describe('flags', () => {
  test('--retry of a task that was skipped revives the failure behind it, and its ref goes once it lands', async () => {
    const state = { id: '1', wrong: true };
    const it = await world({ plan: task(1) + task(2, 'Task 1'), agent: clumsy(state) });
    await it.run(1);
    expect(await it.states()).toEqual(['failed', 'skipped']);
    expect(it.git('show', `${(await it.task(1)).ref}:src/w1.js`)).toContain('no');
    const spent = it.turns().length;
    await it.run(1);
    expect(it.turns()).toHaveLength(spent);

    state.wrong = false;
    expect(await it.run(0, '--retry', '2')).toContain('Task 2 needs task 1, so that is tried again too.');
    expect(it.turns({ task: '1', phase: 'red' })).toHaveLength(1);
    expect(shelf(it)).toBe('');

    const finished = it.turns().length;
    expect(await it.run(0, '--retry', '1')).toContain('--retry changes nothing for task 1: it is finished.');
    expect(it.turns()).toHaveLength(finished);
    expect(it.commits()).toHaveLength(2);
  });

  test('a run that left tasks out says so, and the plain command runs the rest', async () => {
    const it = await world({ plan: task(1) + task(2, 'Task 1') + task(3) });
    const skipped = await it.run(0, '--skip', '1');
    expect(await it.states()).toEqual(['skipped', 'skipped', 'landed']);
    expect(skipped).toContain('The plan is not finished: this run left out 2 tasks.');
    expect(skipped).toMatch(/To run the rest\n {2}greenlit run plan\.md\n/);
    expect(await it.run(0, '--only', '1')).toContain('left out 1 task.');
    expect(await it.run(0)).not.toContain('left out');
    expect(subjects(it)).toEqual(['Start', 'Add word 3', 'Add word 1', 'Add word 2']);
  });
});

describe('edits between runs', () => {
  test('a waiting task keeps its work through --retry, a moved plan, an amended start, gc and a lost cache', async () => {
    const agent = (turn) =>
      turn.phase === 'green' && turn.nth === 1 ? { status: 'question', summary: 'Which word?' } : undefined;
    const it = await world({ agent, files: { 'only-at-start.txt': 'rare' } });
    await it.run(3);
    expect(await it.run(3, '--retry', '1')).toContain('it waits for your answer');

    renameSync(join(it.root, 'plan.md'), join(it.root, 'src/words.md'));
    it.git('rm', '-q', 'only-at-start.txt');
    it.git('add', '-A');
    it.git('commit', '-q', '--amend', '-m', 'Another start');
    it.git('switch', '-qc', 'elsewhere');
    it.git('clean', '-fdx');
    collectGarbage(it);
    rmSync(join(it.env.HOME, '.cache'), { recursive: true, force: true });

    await it.greenlit('answer', '1', 'w1');
    const ended = await start(['run', 'words.md'], { cwd: join(it.root, 'src'), env: it.env }).ended;
    expect(ended.code, ended.stderr).toBe(0);
    expect(it.turns({ phase: 'red' })).toHaveLength(1);
    expect(it.landed('only-at-start.txt')).toBe('rare');
    expect(await it.status()).toMatchObject({ name: 'plan', plan: 'src/words.md' });
    it.git('fsck', '--connectivity-only');
  });

  test('renumbered, added, ticked and reworded tasks and new settings keep what landed and what failed', async () => {
    const state = { id: '2', wrong: true };
    const it = await world({ plan: task(1) + task(2), agent: clumsy(state) });
    await it.run(1);
    const [{ commit }, { ref }] = (await it.status()).tasks;

    const renumbered = (id, to) => task(id).replace(`Task ${id}`, `Task ${to}`);
    const reworded = `${renumbered(1, 5)}More words.\n\n`;
    const ticked = `${task(9)}- [x] Done by hand\n\n`;
    state.id = undefined;
    writeFiles(it.root, plan(task(2).replace('Add word 2', 'Other').replace('Export', 'Now export'), reworded, ticked));
    it.configure({ test: 'node --test' });
    expect(await it.run(0)).toContain(`The work on its old text is kept at ${ref}.`);
    expect(await it.states()).toEqual(['landed', 'landed', 'skipped']);
    expect((await it.task(5)).commit).toBe(commit);
    expect(it.turns({ task: '5' })).toEqual([]);
    // The new task 2 has landed, and the ref of that name holds the old one's work.
    expect(it.git('show', `${ref}:src/w2.js`)).toContain('no');
  });

  test('a failed task keeps its work through --skip, a new number and another agent', async () => {
    const it = await world({
      config: { limits: { rounds: 0 } },
      agent(turn) {
        if (turn.phase === 'green') return turn.honest(source(1, "'no'"));
        if (turn.phase !== 'fix') return undefined;
        turn.write(source(1));
        return { status: 'done', summary: 'Mend it' };
      },
    });
    await it.run(1);
    expect(await it.run(0, '--skip', '1')).toContain('Its work is kept at refs/greenlit/plan/1');

    const { relay } = JSON.parse(it.git('show', 'HEAD:greenlit.yaml')).agents;
    it.configure({ agents: { other: relay }, roles: { default: 'other' } });
    writeFiles(it.root, plan(task(1).replace('Task 1', 'Task 7')));
    await it.run(0);
    expect(it.turns({ writes: true }).map((turn) => `${turn.task} ${turn.phase}`)).toEqual([
      '1 red',
      '1 green',
      '7 fix',
    ]);
    expect(shelf(it)).toBe('');
  });

  test('a cache that is deleted under a writer or a reviewer costs no round and no file', async () => {
    // Moved away, which is as good as deleted and cannot race with those who still write there.
    const wipe = () => renameSync(join(it.env.HOME, '.cache'), join(it.scratch, randomUUID()));
    const it = await world({
      config: { limits: { rounds: 0 } },
      agent(turn) {
        if (turn.nth === 1 && ['green', 'integration-reviewer'].includes(turn.phase || turn.role)) wipe();
      },
    });
    await it.run(0);
    expect(it.git('diff', '--name-status', it.base, BRANCH)).toBe('A\tsrc/w1.js\nA\ttest/w1.test.js');
  });
});

describe("the run's branch", () => {
  test('reset, deleted or rebased, it gets its work back without a writer, and status never overclaims', async () => {
    const it = await world({ plan: task(1) + task(2, 'Task 1') });
    await it.run(0);
    const written = writerTurns(it);

    it.git('branch', '-f', BRANCH, `${BRANCH}~1`);
    collectGarbage(it);
    expect(await it.status()).toMatchObject({
      state: 'paused',
      commits: 1,
      tasks: [{ state: 'landed' }, { state: 'pending' }],
    });
    await it.run(0);
    expect(subjects(it)).toEqual(['Start', 'Add word 1', 'Add word 2']);

    expect((await it.status()).commits).toBe(2);

    const tip = it.git('rev-parse', BRANCH);
    it.git('branch', '-D', BRANCH);
    collectGarbage(it);
    expect(await it.states()).toEqual(['pending', 'pending']);
    expect(await it.run(0)).toContain('so it is back');
    expect(it.git('rev-parse', BRANCH)).toBe(tip);

    it.commit({ 'mine.txt': 'the user on main' }, 'Mine');
    it.git('rebase', '-q', 'main', BRANCH);
    it.git('switch', '-q', 'main');
    const rebased = it.commits().slice(1);
    expect((await it.status()).tasks.map(({ commit }) => commit)).toEqual(rebased);
    await it.run(0);
    expect(it.commits().slice(1)).toEqual(rebased);
    expect(it.turns({ role: 'integration-reviewer' }).at(-1).prompt).not.toContain('the user on main');
    expect(writerTurns(it)).toBe(written);
  });

  test.each(['--no-ff', '--squash'])('merged with %s and deleted, new tasks go on from HEAD', async (how) => {
    const it = await world();
    await it.run(0);
    it.git('merge', '-q', '--no-commit', how, BRANCH);
    it.commit({ 'mine.txt': 'mine' }, 'Merge');
    it.git('branch', '-D', BRANCH);
    collectGarbage(it);
    expect(await it.run(0)).not.toContain('git merge');
    it.git('merge-base', '--is-ancestor', (await it.task(1)).commit, 'main');

    const head = it.commit(plan(task(1), task(2, 'Task 1')));
    await it.run(0);
    expect(it.git('rev-parse', `${BRANCH}~1`)).toBe(head);
    expect(it.turns({ task: '1', writes: true })).toHaveLength(2);
  });

  test('checked out, it pauses the run; reset during the run, it loses no task', async () => {
    const it = await world({
      agent(turn) {
        if (turn.task === '3' && turn.phase === 'green') it.git('branch', '-f', BRANCH, 'main');
      },
    });
    await it.run(0);
    writeFiles(it.root, plan(task(1), task(2)));
    it.git('switch', '-q', BRANCH);
    expect(await it.run(3)).toContain(`${BRANCH} is checked out at`);
    expect(it.git('status', '--porcelain')).toBe('M plan.md');
    it.git('switch', '-q', 'main');
    await it.run(0);

    writeFiles(it.root, plan(task(1), task(2), task(3)));
    expect(await it.run(3)).toContain('no longer holds');
    await it.run(0);
    expect(subjects(it).sort()).toEqual(['Add word 1', 'Add word 2', 'Add word 3', 'Start']);
    expect(writerTurns(it)).toBe(6);
  });

  test("the user's commits on it are kept and reviewed, whenever they come", async () => {
    const seen = (text) => it.turns({ role: 'integration-reviewer' }).some(({ prompt }) => prompt.includes(text));
    const it = await world({
      agent(turn) {
        if (turn.role === 'fixer') {
          commitOnBranch(it, { 'a.txt': 'during the fix' }, 'A');
          return turn.honest({ 'src/note.js': '// Mended\n' });
        }
        if (turn.role !== 'integration-reviewer') return undefined;
        if (turn.nth === 1) return rejection('Add a note', 'src/w1.js:1');
        if (turn.prompt.includes('during the fix') && !it.git('ls-tree', BRANCH, 'b.txt'))
          commitOnBranch(it, { 'b.txt': 'during the last review' }, 'B');
      },
    });
    expect(await it.run(3)).toContain('from outside the run');
    expect(seen('during the fix')).toBe(true);
    await it.run(0);
    expect(seen('during the last review')).toBe(true);
    expect(subjects(it)).toEqual(['Start', 'Add word 1', 'A', 'Mend the branch', 'B']);
  });

  test('a branch named greenlit stops the run before any agent', async () => {
    const it = await world();
    it.git('branch', 'greenlit');
    expect(await it.run(2)).toContain('git branch -m greenlit');
    expect(it.turns()).toEqual([]);
  });
});
