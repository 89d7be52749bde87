import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REPORT } from '../agents/turns.ts';
import { directAgent } from './support/direct.ts';
import { AGENTS } from './support/machine.ts';
import { failure, TOKENS } from './support/wire.ts';

const report = { report: REPORT };
const tokensOf = (requests) => ({ inputTokens: requests * TOKENS.input, outputTokens: requests * TOKENS.output });

describe.each(AGENTS)('%s', (agent) => {
  test('a conversation goes on in another workspace, and each turn counts only its own usage', async () => {
    const { play, root, scratch, git } = await directAgent(agent);
    const other = join(scratch, 'other');
    git('clone', '-q', root, other);

    const first = await play([{ write: join(root, 'a.txt'), content: 'one\n' }, { run: 'cat a.txt' }, report]);
    expect(first).toMatchObject({ report: REPORT, usage: tokensOf(3) });
    expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('one\n');
    expect(first.log.join('\n')).toMatch(/^> .*a\.txt\n> .*cat a\.txt/m);

    const prompt = '# implementer: fix, task 1\nAgain.';
    const second = await play([{ run: 'touch b.txt' }, report], { memory: first.memory, workspace: other, prompt });
    expect(second).toMatchObject({ report: REPORT, usage: tokensOf(2) });
    expect(second.requests[0].prompts).toHaveLength(2);
    expect([existsSync(join(other, 'b.txt')), existsSync(join(root, 'b.txt'))]).toEqual([true, false]);

    const third = await play([report], { memory: second.memory });
    expect(third.usage).toMatchObject(tokensOf(1));
    if (agent === 'codex') expect(third.usage).not.toHaveProperty('costUsd');
    else expect(third.usage.costUsd).toBeCloseTo(first.usage.costUsd / 3, 8);
  });

  test('a turn that is cut short can be resumed from what it remembered', async () => {
    const { play, root } = await directAgent(agent);
    const stop = new AbortController();
    let memory;
    const cut = play([{ run: 'touch started; sleep 100' }], { signal: stop.signal, remember: (m) => (memory = m) });
    await expect.poll(() => existsSync(join(root, 'started')), { timeout: 60_000 }).toBe(true);
    stop.abort(new Error('stopped'));
    await expect(cut).rejects.toThrow('stopped');

    const resumed = await play([report], { memory });
    expect(resumed.report).toEqual(REPORT);
    expect(resumed.requests[0].prompts).toHaveLength(2);
  });

  test("the silence of the agent's own command is not idleness", async () => {
    const { play } = await directAgent(agent);
    const turn = await play([{ run: 'node -e "setTimeout(() => {}, 9000)"' }, report], { idleTimeoutMs: 7000 });
    expect(turn.report).toEqual(REPORT);
  });

  test('prose is no report, and the chosen model is asked', async () => {
    const { play } = await directAgent(agent);
    const turn = await play([{ say: 'All done, trust me.' }], { model: 'some-model' });
    expect([turn.report, turn.fault]).toEqual([undefined, undefined]);
    expect(turn.log).toContain('All done, trust me.');
    expect(turn.requests[0].body.model).toBe('some-model');
  });

  test('a conversation that is gone is told from a crash', async () => {
    const { play } = await directAgent(agent);
    const turn = await play([report], { memory: { session: randomUUID(), thread: randomUUID() } });
    expect(turn.fault.kind).toBe('conversation_lost');
  });

  test.each([
    ['rate_limit', { ...failure(429, 'rate_limit_error', 'Slow down'), headers: { 'retry-after': '50' } }],
    ['overloaded', failure(503, 'overloaded_error', 'Overloaded')],
    ['auth', failure(401, 'authentication_error', 'Bad key')],
    ['context', failure(400, 'invalid_request_error', 'prompt is too long', { code: 'context_length_exceeded' })],
    [
      'usage_limit',
      agent === 'codex'
        ? failure(429, 'usage_limit_reached', 'Spent')
        : failure(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'),
    ],
  ])('the fault %s comes back without the long retries, and the conversation goes on', async (kind, answer) => {
    const { play } = await directAgent(agent);
    const turn = await play([answer], { timeoutMs: 45_000 });
    expect(turn.fault.kind).toBe(kind);
    if (kind === 'auth') expect(turn.fault.message).toMatch(new RegExp(`${agent} (auth )?login`));
    expect((await play([report], { memory: turn.memory })).report).toEqual(REPORT);
  });

  test('a provider that cannot be reached is waited for like an overloaded one', async () => {
    const { play, model } = await directAgent(agent);
    model.close();
    expect((await play([report], { timeoutMs: 45_000 })).fault.kind).toBe('overloaded');
  });
});
