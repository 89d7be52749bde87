import { expect, test } from 'vitest';
import { PATIENTLY } from '../support/command.ts';
import { rejection, source, task, world } from '../support/world.ts';

const untilTurn = (it, wanted) => expect.poll(() => it.turns(wanted).length, PATIENTLY).toBeGreaterThan(0);

test("a dependent starts on a green commit, and gets its predecessor's fix with no rewrite", async () => {
  const it = await world({
    plan: task(1) + task(2, 'Task 1'),
    async agent({ role, task: id, phase, nth, read, honest }) {
      if (id === '2' && phase === 'red') expect(read('src/w1.js')).toBe(source(1)['src/w1.js']);
      if (phase === 'fix') return honest(source(1, "'w' + 1"));
      if (role !== 'quality-reviewer' || id !== '1' || nth > 1) return undefined;
      await untilTurn(it, { role, task: '2' });
      return rejection('Build it from parts', 'src/w1.js:1');
    },
  });
  await it.run(0);
  expect(it.turns({ task: '2' })).toHaveLength(4);
  const commits = it.commits();
  expect(commits).toEqual((await it.status()).tasks.map(({ commit }) => commit));
  for (const commit of commits) expect(it.git('show', `${commit}:src/w1.js`)).toContain("'w' + 1");
});

test('a failure inherited from unlanded work costs no round', async () => {
  const it = await world({
    plan: task(1) + task(2, 'Task 1'),
    async agent({ role, task: id, phase, nth, honest }) {
      if (id === '1' && phase === 'green') return honest({ 'src/letter.js': "export default 'x';\n" });
      if (id === '1' && phase === 'fix') return honest({ 'src/letter.js': "export default 'w';\n" });
      if (id === '2' && phase === 'green') {
        return honest({ 'src/w2.js': "import letter from './letter.js';\nexport const word = () => letter + 2;\n" });
      }
      if (role !== 'quality-reviewer' || id !== '1' || nth > 1) return undefined;
      await untilTurn(it, { task: '2', phase: 'green' });
      return rejection('Wrong letter', 'src/letter.js:1');
    },
  });
  await it.run(0);
  expect(await it.task(2)).toMatchObject({ state: 'landed', rounds: 0 });
  expect(it.turns({ task: '2', phase: 'fix' })).toEqual([]);
});

test('`jobs` writers work at once, and reviews run side by side', async () => {
  const writing = new Set();
  let most = 0;
  const it = await world({
    plan: task(1) + task(2) + task(3),
    config: { jobs: 2 },
    async agent({ role, task: id, phase }) {
      if (phase === 'red') {
        most = Math.max(most, writing.add(id).size);
        await expect.poll(() => most, PATIENTLY).toBeGreaterThan(1);
      }
      if (phase === 'green') writing.delete(id);
      if (role === 'spec-reviewer') await untilTurn(it, { role: 'quality-reviewer', task: id });
      if (role === 'quality-reviewer') await untilTurn(it, { role: 'spec-reviewer', task: id });
    },
  });
  await it.run(0);
  expect(most).toBe(2);
});

test('a conflict goes back to the writer at no cost, and the resolution is reviewed', async () => {
  const it = await world({
    plan: task(1) + task(2),
    files: { 'WORDS.md': '# Words\n' },
    async agent({ role, task: id, phase, read, honest }) {
      if (phase === 'green') return honest({ 'WORDS.md': `# Words\nword ${id}\n` });
      if (phase === 'fix') {
        expect(read('WORDS.md')).toMatch(/<<<<<<<.*\nword 1\n=======\nword 2\n/);
        return honest({ 'WORDS.md': '# Words\nword 1\nword 2, resolved\n' });
      }
      if (role === 'spec-reviewer' && id === '2') await expect.poll(() => it.commits(), PATIENTLY).toHaveLength(1);
    },
  });
  await it.run(0);
  expect(it.turns({ phase: 'fix' })).toMatchObject([
    { task: '2', prompt: expect.stringMatching(/conflicts .* WORDS\.md/) },
  ]);
  for (const role of ['spec-reviewer', 'quality-reviewer']) {
    expect(it.turns({ role, task: '2' })[1].prompt).toMatch(/<changed-since>[^]*\+word 2, resolved/);
  }
  expect(it.landed('WORDS.md')).toBe('# Words\nword 1\nword 2, resolved');
  expect(await it.task(2)).toMatchObject({ rounds: 0 });
});

test('work that passes alone and fails with what landed first is mended on the merged tree', async () => {
  const using = (name) => ({
    'src/w2.js': `import { ${name} } from './letter.js';\nexport const word = () => ${name} + 2;\n`,
  });
  const it = await world({
    plan: task(1) + task(2),
    files: { 'src/letter.js': "export const letter = 'w';\n" },
    async agent({ role, task: id, phase, honest }) {
      if (phase === 'green')
        return honest(id === '1' ? { 'src/letter.js': "export const initial = 'w';\n" } : using('letter'));
      if (phase === 'fix') return honest(using('initial'));
      if (role === 'spec-reviewer' && id === '2') await expect.poll(() => it.commits(), PATIENTLY).toHaveLength(1);
    },
  });
  await it.run(0);
  expect(it.turns({ phase: 'fix' })).toMatchObject([{ task: '2', prompt: expect.stringContaining('passes alone') }]);
  expect(it.turns({ role: 'quality-reviewer', task: '2' })[1].prompt).toMatch(/<changed-since>[^]*\+import \{ initial/);
  expect(it.landed('src/w2.js')).toContain('initial');
});
