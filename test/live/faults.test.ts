import { describe, expect, test } from 'vitest';
import { directAgent } from './support/direct.ts';
import { AGENTS } from './support/machine.ts';
import { oneTask } from './support/one-task.ts';
import { failure } from './support/wire.ts';

describe.each(AGENTS)('%s, through the built command', (agent) => {
  test('a 401 pauses the run with the command that mends it, and the run then carries on', async () => {
    let signedIn = false;
    const it = await oneTask(agent, () => (signedIn ? [] : [failure(401, 'authentication_error', 'Bad key')]));
    const paused = await it.run();
    expect(paused).toEqual({ code: 3, output: expect.stringMatching(new RegExp(`${agent} (auth )?login`)) });
    expect(paused.output).not.toContain('Its turns wait');
    const paidFor = it.requestsIn('red').length;

    signedIn = true;
    expect(await it.run()).toMatchObject({ code: 0 });
    expect(it.requestsIn('red')).toHaveLength(paidFor);
  });

  test.each([
    [429, 'rate_limit_error', 'is rate-limited'],
    [500, 'api_error', 'is overloaded'],
  ])('a %i is waited out, and costs no round', async (status, type, notice) => {
    // It outlasts the program's own retries, which carry no new prompt.
    const refused = ({ prompts }) => prompts.length === 2;
    const it = await oneTask(agent, (request) => (refused(request) ? [failure(status, type, 'Not now')] : []));
    expect(await it.run()).toEqual({ code: 0, output: expect.stringContaining(notice) });
  });

  test('an overflow goes on in a fresh conversation, which gets the task again', async () => {
    const full = failure(400, 'invalid_request_error', 'prompt is too long', { code: 'context_length_exceeded' });
    // Claude Code first drops old messages and tries again, so only a prompt that holds the task gets through.
    const it = await oneTask(agent, ({ prompts }) => (prompts.at(-1).includes('add(2, 2) is 4.') ? [] : [full]));
    expect(await it.run()).toMatchObject({ code: 0 });
    expect(it.requestsIn('green')[0].prompts).toHaveLength(2);
    expect(it.requestsIn('green').at(-1).prompts).toEqual([expect.stringContaining('add(2, 2) is 4.')]);
  });
});

test.each([600, 200_000])("Codex's usage limit carries its reset, %i seconds away", async (seconds) => {
  const { play } = await directAgent('codex');
  const resetsAt = Math.floor(Date.now() / 1000) + seconds;
  const { fault } = await play([failure(429, 'usage_limit_reached', 'Spent', { resets_at: resetsAt })]);
  expect(fault.kind).toBe('usage_limit');
  expect(Math.abs(Date.now() / 1000 + fault.retryAfterSeconds - resetsAt - 30)).toBeLessThan(45);
});
