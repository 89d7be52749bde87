import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { task, world } from '../support/world.ts';

test("a run leaves the user's uncommitted work alone, and costs nothing when it is run again", async () => {
  const it = await world({
    files: { 'plan.md': null },
    agent({ phase, read, honest }) {
      expect([read('src/greet.js'), read('draft.js')]).toEqual([expect.stringContaining('hello'), undefined]);
      const report = { ...honest(), usage: { inputTokens: 9, outputTokens: 1, costUsd: 0.25 } };
      if (phase !== 'green') return report;
      const shell = 'git add -A && git commit -qm "My own commit"';
      return { ...report, shell, commitMessage: 'Add `word` $(now)\x1b\n\n# Why\nCallers need it.' };
    },
  });
  writeFiles(it.root, { 'plan.md': task(1), 'draft.js': 'staged\n', 'src/greet.js': 'half written\n' });
  it.git('add', 'draft.js');
  const checkout = () => [it.git('status', '--porcelain=v2', '--branch'), it.git('diff'), it.git('stash', 'list')];
  const before = checkout();

  const output = await it.run(0);
  expect(output).toMatch(/uncommitted/i);
  expect(output).toMatch(/Landed on greenlit\/plan[^]*Cost: \$1\.25[^]*git merge greenlit\/plan/);
  expect(checkout()).toEqual(before);
  expect(it.git('diff', '--name-only', 'main', 'greenlit/plan')).toBe('src/w1.js\ntest/w1.test.js');
  expect(it.git('log', '--format=%B', 'main..greenlit/plan')).toBe(
    'Add `word` $(now)\n\n# Why\nCallers need it.\n\nGreenlit-Task: 1',
  );

  const commits = it.commits();
  expect(await it.run(0)).toContain('Cost: $1.25');
  expect(it.turns()).toHaveLength(5);
  expect(it.commits()).toEqual(commits);
});

test('what `setup` makes and `copy` brings reaches writers and tests, and never a commit or a reviewer', async () => {
  const it = await world({
    config: { setup: 'mkdir -p tools && echo ready > tools/made', copy: ['.env'] },
    files: {
      'test/needs.test.js':
        "import { readFileSync } from 'node:fs';\nimport { test } from 'node:test';\n" +
        "test('has its files', () => ['.env', 'tools/made'].forEach((path) => readFileSync(path)));\n",
    },
    agent({ writes, read, honest }) {
      expect([read('.env'), read('tools/made')]).toEqual(
        writes ? ['COLOUR=teal\n', 'ready\n'] : [undefined, undefined],
      );
      if (writes) return { ...honest({ '.gitignore': 'node_modules\n' }), shell: 'git add -f .env' };
    },
  });
  writeFiles(it.root, { '.env': 'COLOUR=teal\n' });
  await it.run(0);
  expect(it.git('diff', '--name-only', 'main', 'greenlit/plan')).toBe('.gitignore\nsrc/w1.js\ntest/w1.test.js');
  expect(it.turns().filter(({ prompt }) => prompt.includes('teal'))).toEqual([]);
  expect(existsSync(join(it.root, 'tools'))).toBe(false);
});
