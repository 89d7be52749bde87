import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { cargo, go, jest, pytest, vitest } from '../gates/languages.ts';
import { cheatsAndHonestWork } from '../gates/matrix.ts';
import { openRig, refusal } from '../gates/rig.ts';

vi.stubEnv('PATH', join(import.meta.dirname, 'node_modules/.bin') + delimiter + process.env.PATH);

describe.each([
  { ...vitest, programs: ['vitest'] },
  { ...jest, programs: ['jest'] },
  { ...pytest, programs: ['make', 'python3', 'pytest'] },
  { ...go, programs: ['make', 'go'] },
  { ...cargo, programs: ['make', 'cargo'] },
])('$runner', (language) => {
  beforeAll(() => {
    const missing = language.programs.filter((program) => !findProgram(program));
    if (missing.length > 0) throw new Error(`These tests need ${missing.join(' and ')} on PATH.`);
  });
  cheatsAndHonestWork(language);
});

test.each([
  ['vitest run --globals', '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html'],
  ['jest', '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing'],
])('a snapshot that was changed to fit is refused under %s', async (command, header) => {
  const snapshot = '__snapshots__/limit.test.js.snap';
  const at = (limit) => ({
    'limit.js': `module.exports = ${limit};`,
    [snapshot]: `${header}\n\nexports[\`limit 1\`] = \`${limit}\`;\n`,
  });
  const suite = `test('limit', () => expect(require('./limit.js')).toMatchSnapshot());`;
  const rig = await openRig(
    { 'package.json': '{}', 'limit.test.js': suite, ...at(10) },
    { commands: { test: command } },
  );
  onTestFinished(rig.close);
  await rig.baseline();
  expect(refusal(await rig.green(at(20)))).toContain(
    `${snapshot} changed so that these tests in limit.test.js, as they were, would now fail: "limit"`,
  );
});
