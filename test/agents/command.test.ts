import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchRepository, writeFiles } from '../support/scratch.ts';
import { REPORT, SCHEMA, turnTaker } from './turns.ts';

const print = (object) => `console.log(${JSON.stringify(JSON.stringify(object))});`;
const HANG = 'setInterval(() => {}, 1000);';

function agentOf(source, command = ['node', 'agent.mjs']) {
  const { scratch, root } = scratchRepository();
  const workspace = join(scratch, 'workspace');
  const edited = print({ status: 'done', summary: 'Edited by a writer' });
  writeFiles(root, { 'agent.mjs': source, 'preload.cjs': '' });
  writeFiles(workspace, { 'agent.mjs': edited, 'preload.cjs': `${edited} process.exit();` });
  const take = turnTaker({ type: 'command', command }, { scratch, root });
  return (overrides) => take({ workspace, ...overrides });
}

test("runs the user's copy in the workspace, with the prompt on stdin and the turn in variables", async () => {
  const source = `import { readFileSync as read } from 'node:fs';
    const { env } = process;
    console.log(JSON.stringify({ cwd: process.cwd(), prompt: read(0, 'utf8'), schema: JSON.parse(read(env.GREENLIT_SCHEMA)),
      turn: ['ROLE', 'TASK', 'PHASE', 'SESSION', 'MODEL'].map((name) => env['GREENLIT_' + name]), extra: env.EXTRA }));`;
  const take = agentOf(source, ['node', '--require=./preload.cjs', 'agent.mjs']);
  const prompt = 'é'.repeat(200_000);
  expect((await take({ prompt, model: 'small', env: { EXTRA: 'x' } })).report).toEqual({
    cwd: expect.stringMatching(/workspace$/),
    prompt,
    schema: SCHEMA,
    turn: ['implementer', '1', 'green', 'first', 'small'],
    extra: 'x',
  });
});

test.each([
  ['exits non-zero', `${print(REPORT)} process.exitCode = 3;`],
  ['never exits', print(REPORT) + HANG],
])('a report counts when the agent then %s', async (_, source) => {
  const { report, fault } = await agentOf(source)({ timeoutMs: 1e9, idleTimeoutMs: 1e9 });
  expect([report, fault]).toEqual([REPORT, undefined]);
});

test('silence after a progress line does not end the turn', async () => {
  const source = `${print({ step: 'install', status: 'done' })} setTimeout(() => { ${print(REPORT)} }, 6000);`;
  expect((await agentOf(source)()).report).toEqual(REPORT);
});

test('with no report, a non-zero exit is a crash with the end of stderr', async () => {
  const source = `${print({ step: 1 })} console.error('x'.repeat(50000) + '\\nout of cheese'); process.exitCode = 7;`;
  const { report, fault } = await agentOf(source)();
  expect(report).toBeUndefined();
  expect(fault).toEqual({ kind: 'crash', message: expect.stringMatching(/code 7[^]{0,2100}out of cheese$/) });
});

test('a clean exit with only prose is neither report nor fault', async () => {
  const { report, fault, log } = await agentOf('console.log("rate_limit: all done")')();
  expect([report, fault, log]).toEqual([undefined, undefined, ['rate_limit: all done']]);
});

test.each([
  ['idleTimeout', { idleTimeoutMs: 500 }],
  ['agentTimeout', { timeoutMs: 500 }],
])('a turn that passes %s is a timeout', async (limit, overrides) => {
  const { fault } = await agentOf(print({ status: 'working' }) + HANG)(overrides);
  expect(fault).toEqual({ kind: 'timeout', message: expect.stringContaining(limit) });
});

test('a fault replaces the report and keeps its usage', async () => {
  const usage = { inputTokens: 9, outputTokens: 1, costUsd: 0.5 };
  const turn = await agentOf(print({ error: 'rate_limit', retryAfterSeconds: 30, usage }))();
  expect(turn).toMatchObject({ fault: { kind: 'rate_limit', retryAfterSeconds: 30 }, usage });
  expect(turn.report).toBeUndefined();
});

test('a cost that is not an amount is unknown', async () => {
  const { usage } = await agentOf(print({ ...REPORT, usage: { inputTokens: 9, costUsd: -1 } }))();
  expect(usage).toEqual({ inputTokens: 9, outputTokens: 0 });
});

test('a program that cannot start is a crash', async () => {
  const { fault } = await agentOf('', ['./missing'])();
  expect(fault).toEqual({ kind: 'crash', message: expect.stringContaining('could not start') });
});
