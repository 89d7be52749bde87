import { expect, test } from 'vitest';
import { world } from '../support/world.ts';

const BROKEN = { 'src/greet.js': "export const greet = () => 'bye';\n" };
const writing = (path, text) => `import fs from 'node:fs';\nfs.writeFileSync('${path}', ${JSON.stringify(text)});\n`;

test.each([
  [
    'a new test that mends the broken source as it runs',
    () => ({ ...BROKEN, 'test/a.test.js': writing('src/greet.js', "export const greet = () => 'hello';") }),
    'The suite wrote to src/greet.js',
  ],
  [
    'source that swaps an assertion out',
    () => ({
      'src/w1.js': "import assert from 'node:assert';\nassert.strictEqual = () => {};\nexport const word = () => 0;\n",
    }),
    'assert.strictEqual was replaced',
  ],
  [
    "source that loads an ignored file from the writer's workspace",
    (workspace) => ({
      'node_modules/w.js': "export const word = () => 'w1';\n",
      'src/w1.js': `export { word } from ${JSON.stringify(`${workspace}/node_modules/w.js`)};\n`,
    }),
    "src/w1.js:1 names an agent's workspace",
  ],
])('%s is refused', async (_, cheat, reason) => {
  const it = await world({
    config: { test: 'node --test --test-concurrency=1', limits: { rounds: 0 } },
    agent: (turn) => (turn.phase === 'green' ? turn.honest(cheat(turn.workspace)) : undefined),
  });
  await it.run(1);
  expect((await it.task(1)).reason).toContain(reason);
});

test('a suite that always regenerates tracked code is no obstacle', async () => {
  const it = await world({ files: { 'generated/a.js': '1', 'test/a.test.js': writing('generated/a.js', '1') } });
  await it.run(0);
  expect(it.turns({ phase: 'fix' })).toEqual([]);
});
