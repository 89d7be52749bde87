import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPORT, turnTaker } from '../agents/turns.ts';
import { scratchFolder, scratchRepository } from '../support/scratch.ts';

const FRESH = { status: 'done', summary: 'Started again' };
const SAID = JSON.stringify(REPORT);

function agentThatRuns(script) {
  const [{ scratch, root }, turn, workspace] = [scratchRepository(), scratchFolder(), scratchFolder()];
  const take = turnTaker({ type: 'command', command: ['sh', '-c', script] }, { scratch, root });
  return { stdout: join(turn, 'stdout'), take: (overrides) => take({ scratch: turn, workspace, ...overrides }) };
}

test.each([
  ['a report', `working\n${SAID}\n\n`, REPORT],
  ['a report with no line break', SAID, REPORT],
  ['half a report', SAID.slice(0, -1), FRESH],
  ['a fault', '{"error":"rate_limit"}\n', FRESH],
  ['an example of a report, and then more work', `${SAID}\nworking\n`, FRESH],
])('after a crash, saved output that holds %s', async (_, saved, expected) => {
  const { stdout, take } = agentThatRuns(`echo '${JSON.stringify(FRESH)}'`);
  writeFileSync(stdout, saved);
  expect((await take()).report).toEqual(expected);
});

test('a turn that ended is not started again, whatever followed its report', async () => {
  const { take } = agentThatRuns(`mkdir once && echo '${SAID}' && echo goodbye`);
  expect([(await take()).report, (await take()).report]).toEqual([REPORT, REPORT]);
});

test('a report with no line break ends a turn that then hangs', async () => {
  const { take } = agentThatRuns(`printf '%s' '${JSON.stringify(REPORT, null, 2)}'; sleep 600`);
  expect((await take({ timeoutMs: 1e9, idleTimeoutMs: 1e9 })).report).toEqual(REPORT);
});
