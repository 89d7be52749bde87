import { expect, test } from 'vitest';
import { readClaude } from '../../src/agents/claude/stream.ts';
import { readCodex } from '../../src/agents/codex/stream.ts';
import { strictSchema } from '../../src/agents/codex/strict-schema.ts';
import { REPORT } from './turns.ts';

function read(reader, events, memory) {
  const busy = [];
  const stream = reader(memory, { log() {}, remember() {}, setBusy: (value) => busy.push(value) });
  for (const line of ['not JSON', 'null', ...events.map((event) => JSON.stringify(event))]) stream.read(line);
  return { ...stream.outcome(), concluded: stream.concluded(), busy };
}

const init = { type: 'system', subtype: 'init', session_id: 's' };
const said = (content, more) => ({ type: 'assistant', message: { content, ...more } });
const result = { type: 'result', subtype: 'success', is_error: false, structured_output: REPORT };

test("claude: usage is the turn's own, cached input included", () => {
  const usage = { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens: 4 };
  expect(read(readClaude, [init, { ...result, usage, total_cost_usd: 5 }], { session: 's', costUsd: 3 })).toMatchObject(
    {
      report: REPORT,
      usage: { inputTokens: 321, outputTokens: 4, costUsd: 2 },
      memory: { session: 's', costUsd: 5 },
    },
  );
});

test('claude: a turn with no result counts each message once, and has no cost', () => {
  const block = said([{ type: 'text', text: 'Hm' }], { id: 'm', usage: { input_tokens: 7 } });
  expect(read(readClaude, [init, block, block]).usage).toEqual({ inputTokens: 7, outputTokens: 0 });
});

test('claude: it is busy until its last command ends', () => {
  const started = (id) => said([{ type: 'tool_use', name: 'Bash', id }]);
  const ended = (id) => ({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id }] } });
  expect(read(readClaude, [started('a'), started('b'), ended('a'), ended('b')]).busy).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

const retry = { type: 'system', subtype: 'api_retry', error: 'rate_limit', error_status: 429 };
const spent = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected' } };
test.each([
  ['talk of a fault', [said([{ type: 'text', text: 'API Error: 429 rate_limit' }]), result], undefined],
  ['a short retry', [{ ...retry, retry_delay_ms: 600 }], undefined],
  ['a long retry', [{ ...retry, retry_delay_ms: 30_000 }], 'rate_limit'],
  ['a spent subscription', [spent, { ...result, is_error: true, api_error_status: 429 }], 'usage_limit'],
  ['a refused request', [{ ...result, is_error: true, api_error_status: 404 }], 'crash'],
  [
    'a schema never met',
    [{ type: 'result', is_error: true, subtype: 'error_max_structured_output_retries' }],
    undefined,
  ],
])('claude: %s', (_, events, kind) => {
  expect(read(readClaude, [init, ...events]).fault?.kind).toBe(kind);
});

const message = (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } });
const completed = { type: 'turn.completed', usage: { input_tokens: 500, output_tokens: 50 } };

test("codex: the last message is the report, and usage is the turn's own", () => {
  const events = [message('{"status":"blocked"}'), message(JSON.stringify(REPORT)), completed];
  const { report, usage } = read(readCodex, events, { thread: 't', inputTokens: 300, outputTokens: 30 });
  expect([report, usage]).toEqual([REPORT, { inputTokens: 200, outputTokens: 20 }]);
});

const error = (text) => ({ type: 'error', message: text });
const failed = (text) => ({ type: 'turn.failed', error: { message: text } });
test.each([
  [message('You have hit your usage limit'), undefined],
  [error('Reconnecting... 1/5 (stream disconnected before completion)'), undefined],
  [error('Reconnecting... 3/5 (stream disconnected before completion)'), 'overloaded'],
  [error('Reconnecting... 1/5 (exceeded retry limit, last status: 429 Too Many Requests)'), 'rate_limit'],
  [failed('You’ve hit your usage limit. Try again later.'), 'usage_limit'],
  [failed('unexpected status 401 Unauthorized: no network access for this key'), 'auth'],
  [failed('unexpected status 404 Not Found: no such model'), 'crash'],
])('codex: %j is the fault %s', (event, kind) => {
  const { fault, concluded } = read(readCodex, [event]);
  expect([fault?.kind, concluded]).toEqual([kind, kind !== undefined]);
});

test('codex: a strict schema requires everything, at every depth, and makes what was optional nullable', () => {
  const object = (properties, required, more) => ({ type: 'object', properties, required, ...more });
  const closed = { additionalProperties: false };
  const nullable = (schema) => ({ anyOf: [schema, { type: 'null' }] });
  const item = object({ default: { type: 'string', default: '' }, kind: { enum: ['a'] } }, ['kind']);
  const strictItem = object(
    { default: nullable({ type: 'string' }), kind: { enum: ['a'] } },
    ['default', 'kind'],
    closed,
  );
  expect(strictSchema(object({ list: { type: 'array', items: item } }, undefined, { $schema: 'draft-07' }))).toEqual(
    object({ list: nullable({ type: 'array', items: strictItem }) }, ['list'], closed),
  );
});
