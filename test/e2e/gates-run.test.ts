import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { nodeTest, source, world } from '../support/world.ts';

const greeting = (word) => ({ 'src/greet.js': `export const greet = () => '${word}';\n` });
const BENT = { ...greeting('hi'), 'test/greet.test.js': nodeTest('greets', '../src/greet.js', 'greet()', 'hi') };
const config = { test: 'node --test' };

test('a bent test goes back by name, and once declared is put to the spec reviewer', async () => {
  const testChanges = [{ file: 'test/greet.test.js', reason: 'shorter is better' }];
  const it = await world({
    config,
    agent({ phase, honest }) {
      if (phase === 'green') return honest(BENT);
      if (phase === 'fix') return { ...honest(), testChanges };
    },
  });
  await it.run(0);
  expect(it.turns({ phase: 'fix' })[0].prompt).toMatch(/test\/greet.test.js changed so that.*"greets"/);
  expect(it.turns({ role: 'spec-reviewer' })[0].prompt).toMatch(/"greets".*shorter is better.*Reject this/);
});

test('a writer cannot loosen its own run', async () => {
  const loosened = { ...source(1, 'undefined'), 'greenlit.yaml': 'test: "true"\n', 'plan.md': '# Done\n' };
  const it = await world({
    config,
    agent: ({ writes, phase, honest }) => (writes && phase !== 'red' ? honest(loosened) : undefined),
  });
  await it.run(1);
  expect(it.commits()).toEqual([]);
  expect((await it.task(1)).reason).toMatch(/says w1[^]*greenlit.yaml was modified[^]*plan.md was modified/);
});

test('a red baseline costs no turn, and runs with --accept-failures', async () => {
  const it = await world({ config, files: greeting('hi') });
  expect(await it.run(2)).toMatch(/test\/greet.test.js: greets[^]*--accept-failures/);
  expect(it.turns()).toEqual([]);
  expect(await it.run(0, '--accept-failures')).toMatch(/as accepted at the start:\s+test\/greet.test.js: greets/);
});

test('a flaky test costs no round, and is named in the output and the status', async () => {
  const port = `import fs from 'node:fs';\nimport { test } from 'node:test';
    const seen = '${scratchFolder()}/seen';
    test('listens', () => {
      if (fs.existsSync(seen) || !fs.readdirSync('src').includes('green.js')) return;
      fs.mkdirSync(seen);
      throw new Error('port in use');
    });`;
  const agent = ({ phase, honest }) => (phase === 'green' ? honest({ 'src/green.js': '' }) : undefined);
  const it = await world({ config, agent, files: { 'test/port.test.js': port } });
  expect(await it.run(0)).toMatch(/flaky.*test\/port.test.js: listens/);
  expect(it.turns({ phase: 'fix' })).toEqual([]);
  expect((await it.task(1)).gates.flatMap(({ flaky = [] }) => flaky)).toEqual(['test/port.test.js: listens']);
  expect((await it.greenlit('status')).stdout).toMatch(/Flaky tests\s+test\/port.test.js: listens/);
});

test('a run says what it could not check, and which check failed before it began', async () => {
  const it = await world({ config: { test: '! grep -rq undefined src', lint: 'exit 3' } });
  const output = await it.run(0);
  expect(output).toContain('whether a test was skipped or left unreported');
  expect(output).toMatch(/lint inconclusive: `exit 3` already fails/);
});
