import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { approval, nodeTest, source, task, world } from '../support/world.ts';

const FIXTURES = join(import.meta.dirname, '../plans/fixtures');

const blobOf = (text) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');

/** Writes whichever words its brief asks for, since a unit may hold several tasks under any ids. */
function wordsmith({ writes, phase, prompt, read, write }) {
  if (!writes) return approval('.gitignore:1');
  const brief = /<task>([^]*)<\/task>/.exec(prompt)[1];
  const ids = [...new Set(brief.match(/(?<=src\/w)\d(?=\.js)/g))].filter(
    (id) => !read(`src/w${id}.js`)?.includes(`'w${id}'`),
  );
  for (const id of ids) {
    write({ [`test/w${id}.test.js`]: nodeTest(`says w${id}`, `../src/w${id}.js`, 'word()', `w${id}`) });
    write(source(id, phase === 'red' ? 'undefined' : undefined));
  }
  return { status: 'done', summary: `Add words ${ids.join(', ')}` };
}

test.each(readdirSync(FIXTURES))(
  'a %s plan runs to its end, and is ticked on the branch where it can be',
  async (dialect) => {
    const it = await world({ agent: wordsmith });
    cpSync(join(FIXTURES, dialect), join(it.root, 'specs/words'), { recursive: true });
    it.commit({});
    const files = readdirSync(join(it.root, 'specs/words'));
    const plan = relative(
      it.root,
      join(it.root, 'specs/words', files.find((file) => /^(tasks|prd)\./.test(file)) ?? files[0]),
    );
    const ran = await it.greenlit('run', plan);
    expect(ran.code, ran.stderr).toBe(0);
    const { branch, tasks } = await it.status();
    expect(tasks.map(({ state }) => state)).toEqual(['landed', 'landed', 'landed']);
    expect(it.git('ls-tree', '--name-only', branch, 'src/')).toMatch(/w1\.js\s+src\/w2\.js\s+src\/w3\.js/);

    const before = it.git('show', `HEAD:${plan}`);
    it.git('merge', '-q', branch);
    const read = JSON.parse((await it.greenlit('check', plan, '--json')).stdout);
    const tickable = /\[ \]|"status"|"passes"|status:/.test(before);
    expect(read.tasks.map(({ done }) => done)).toEqual([tickable, tickable, tickable]);
  },
);

test('a tick changes no other byte, is in the tree that is tested, and passes over done and manual tasks', async () => {
  const box = (id, mark) =>
    `### Task ${id}: Add word ${id}\r\nDepends on: none\r\n- [${mark}] Export \`word()\`  \r\n\r\n`;
  const rest = '- [ ] Deploy to production\r\n\r\n### Task 3: Open a pull request\r\n- [ ] Run `gh pr create`\r\n';
  const plan = (mark) => `\uFEFF# Words\r\n\r\n${box(1, 'X')}${box(2, mark)}${rest}`;
  const witness =
    "import { appendFileSync, readFileSync } from 'node:fs';\nimport { test } from 'node:test';\n" +
    "test('sees the plan', () => appendFileSync(process.env.SEEN, readFileSync('plan.md')));\n";
  const seen = join(scratchFolder(), 'seen');
  const it = await world({ files: { 'plan.md': plan(' '), 'test/plan.test.js': witness }, env: { SEEN: seen } });
  const output = await it.run(0);
  expect(it.git('rev-parse', 'greenlit/plan:plan.md')).toBe(blobOf(plan('x')));
  expect(readFileSync(seen, 'utf8')).toContain(plan('x'));
  expect(new Set(it.turns({ writes: true }).map((turn) => turn.task))).toEqual(new Set(['2']));
  expect(output).toMatch(/Left for you to do\s+task 2: Deploy to production\s+task 3: Open a pull request/);
});

test('checklist items land as one unit and stay visible, and a plan can be piped in', async () => {
  const it = await world({ agent: wordsmith });
  const { child, ended } = it.start('run', '-');
  child.stdin.end([1, 2, 3].map((id) => `- [ ] Create \`src/w${id}.js\`\n`).join(''));
  const { code, stderr } = await ended;
  expect(code, stderr).toBe(0);
  const { tasks, plan } = await it.status();
  expect(tasks.map(({ state, partOf }) => [state, partOf])).toEqual([
    ['landed', undefined],
    ['landed', '1'],
    ['landed', '1'],
  ]);
  expect(new Set(tasks.map(({ commit }) => commit)).size).toBe(1);
  expect(it.turns({ writes: true })).toHaveLength(2);
  expect((await it.greenlit('run', plan)).code).toBe(0);
  expect(it.turns({ writes: true })).toHaveLength(2);
});

test("a task's own commands and the plan's validation commands are gates", async () => {
  const own = 'Run: `node --test`\nExpected: FAIL\n\nRun: `test -f docs/w1.md`\nExpected: PASS\n';
  const it = await world({
    plan: `## Validation Commands\n\n- \`test ! -e scratch.txt\`\n\n${task(1)}${own}`,
    agent: (turn) =>
      turn.writes && turn.phase !== 'red'
        ? turn.honest(turn.phase === 'green' ? { 'scratch.txt': 'x' } : { 'scratch.txt': null, 'docs/w1.md': 'w1' })
        : undefined,
  });
  expect((await it.greenlit('check', 'plan.md')).stdout).toMatch(/test ! -e scratch\.txt/);
  await it.run(0);
  const { prompt } = it.turns({ phase: 'fix' })[0];
  expect(prompt).toContain('[validation-1] `test ! -e scratch.txt` exited 1');
  expect(prompt).toContain('[task-commands] `test -f docs/w1.md` exited 1');
});
