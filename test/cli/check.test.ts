import { expect, test } from 'vitest';
import { project, task } from './project.ts';

const plan = `# Notes\n\n${task(1)}${task(2, 1)}`;

test('shows the order, the commands and the agents, and changes nothing', async () => {
  const world = project({ "my plan's.md": plan });
  const { code, stdout } = await world.greenlit('check', "my plan's.md");

  expect(code).toBe(0);
  expect(stdout).toMatch(/● 2 {2}Note 2\n +files: note-2\.md\n +waits for 1: \w/);
  expect(stdout).toMatch(/test +node --test/);
  expect(stdout).toMatch(/implementer +notes/);
  expect(stdout).toContain(`greenlit run 'my plan'\\''s.md'`);
  expect(world.turns()).toEqual([]);
  expect(world.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('--json holds the reading also when the machine lacks something', async () => {
  const { code, stdout } = await project({ 'plan.md': plan }).greenlit(
    'check',
    'plan.md',
    '--json',
    '--agent',
    'absent',
  );

  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({
    dialect: 'task-headings',
    tasks: [
      { id: '1', title: 'Note 1', done: false, files: ['note-1.md'], dependsOn: [] },
      { id: '2', title: 'Note 2', done: false, files: ['note-2.md'], dependsOn: ['1'] },
    ],
    problems: [{ message: expect.stringContaining('absent') }],
  });
});

test('--mermaid prints only the flowchart', async () => {
  const { code, stdout } = await project({ 'plan.md': plan }).greenlit('check', 'plan.md', '--mermaid');

  expect(code).toBe(0);
  expect(stdout).toMatch(/^flowchart TD\n(?: {2}.*\n)+$/);
  expect(stdout).toContain('u1 ==>|"declared in the plan"| u2');
});

test('output larger than a pipe arrives whole', async () => {
  const tasks = Array.from({ length: 300 }, (_, at) => task(at + 1).replace('Note', 'long '.repeat(300)));
  const { stdout } = await project({ 'plan.md': tasks.join('') }).greenlit('check', 'plan.md', '--json');

  expect(stdout.length).toBeGreaterThan(400_000);
  expect(JSON.parse(stdout).tasks).toHaveLength(300);
});
