import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PATIENTLY } from '../support/command.ts';
import { source, task, world } from '../support/world.ts';
import { addressOf } from './dashboard.ts';

async function serve(it, ...args) {
  const command = it.start(...args);
  const page = await addressOf(command);
  const ask = (path, query = {}, init = {}) =>
    fetch(`${page.origin}${path}${page.search}&${new URLSearchParams(query)}`, init);
  const act = (action) => ask('/run/actions', {}, { method: 'POST', body: JSON.stringify(action) });
  return { ...command, page, ask, act };
}

async function firstUpdate(response) {
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    if ((text += chunk).endsWith('\n\n')) break;
  }
  return { id: /^id: (.*)$/m.exec(text)[1], ...JSON.parse(/^data: (.*)$/m.exec(text)[1]) };
}

test('a past run is served to its own page alone, from its own folder, in pages and masked', async () => {
  const secret = 'Zq81-not-for-the-page';
  const it = await world({ files: { 'src/w1.js': `// ${secret}\n` }, env: { SHOP_TOKEN: secret } });
  await it.run(0);
  const { page, ask, act } = await serve(it, 'ui');
  expect(page.hostname).toBe('127.0.0.1');

  const statusOf = async (url, headers) => (await once(get(url, { headers }), 'response'))[0].resume().statusCode;
  expect(await statusOf(page, { origin: page.origin })).toBe(200);
  for (const path of ['/', '/runs', '/run/events', '/run/log', '/run/diff', '/run/actions', '/?token=wrong'])
    expect(await statusOf(page.origin + path), path).toBe(401);
  expect(await statusOf(page, { host: `example.invalid:${page.port}` })).toBe(403);
  expect(await statusOf(page, { origin: 'http://example.invalid' })).toBe(403);

  const { id, events, live } = await firstUpdate(await ask('/run/events'));
  expect([id, live, events.at(-1).state]).toEqual([String(events.at(-1).seq), false, 'passed']);
  const again = await ask('/run/events', {}, { headers: { 'Last-Event-ID': events[4].seq } });
  expect((await firstUpdate(again)).events).toEqual(events.slice(5));

  const { change } = events.find(({ type }) => type === 'settled').settlement;
  expect((await (await ask('/run/diff', change)).json()).text).toContain('-// [masked]\n+export const word');
  expect((await ask('/run/diff', { ...change, base: '--stat' })).status).toBe(400);

  const folder = join(it.root, '.git/greenlit/runs/plan');
  const long = 'né€😀\n'.repeat(20_000);
  writeFileSync(join(folder, 'long.log'), long);
  const pages = await Promise.all(
    [1, 2, 3, 4].map(async (n) => (await ask('/run/log', { path: 'long.log', page: n })).json()),
  );
  expect(pages.map(({ text }) => text).join('')).toBe(long);
  expect(await (await ask('/run/log', { path: 'long.log' })).json()).toEqual(pages[3]);
  writeFileSync(join(folder, 'data.txt'), '\x1b[31m3 rows');
  expect((await (await ask('/run/log', { path: 'data.txt' })).json()).text).toBe('3 rows');
  const outside = join(it.root, 'outside.log');
  writeFileSync(outside, 'private');
  symlinkSync(outside, join(folder, 'link.log'));
  for (const path of ['../../../../outside.log', outside, 'link.log', 'journal.db', 'tasks', 'none.log'])
    expect((await ask('/run/log', { path })).status, path).toBe(404);

  expect((await act({ type: 'launch' })).status).toBe(400);
  expect(await (await act({ type: 'answer', task: '1', text: 'Yes' })).text()).toContain('no open question');
  const taken = await it.greenlit('ui', '--port', page.port);
  expect([taken.code, taken.stderr]).toEqual([2, expect.stringContaining('Give another --port')]);
});

test('skip restarts a live run with its flags, and `run --ui` exits as that run does', async () => {
  const it = await world({
    plan: task(1) + task(2),
    agent: ({ task: id }) => (id === '2' ? new Promise(() => {}) : undefined),
  });
  const { act, ended } = await serve(it, 'run', 'plan.md', '--ui', '--jobs', '2');
  await expect.poll(() => it.turns({ task: '2' }), PATIENTLY).toHaveLength(1);
  expect((await act({ type: 'skip', task: '9' })).status).toBe(409);
  expect((await act({ type: 'skip', task: '2' })).status).toBe(200);
  expect((await ended).code).toBe(0);
  expect(await it.status()).toMatchObject({
    flags: ['--jobs', '2', '--skip', '2'],
    tasks: [{ state: 'landed' }, { leftOut: true }],
  });
});

test('with no terminal, `run --ui` waits for an answer from the page', async () => {
  const question = { status: 'question', summary: 'Unsure', question: 'Which case?' };
  const it = await world({ agent: ({ phase, nth }) => (phase === 'red' && nth === 1 ? question : undefined) });
  const { act, ended } = await serve(it, 'run', 'plan.md', '--ui');
  await expect.poll(it.states, PATIENTLY).toEqual(['waiting']);
  expect((await it.status()).state).toBe('running');
  await act({ type: 'answer', task: '1', text: 'Lower case' });
  expect((await ended).code).toBe(0);
});

test('retry revives a task, stop ends the run, and a run that the page started stops with `ui`', async () => {
  let hangs = false;
  const it = await world({
    agent(turn) {
      if (hangs) return new Promise(() => {});
      if (turn.writes && turn.phase !== 'red') return turn.honest(source(1, "'wrong'"));
    },
  });
  await it.run(1);
  hangs = true;
  const { act, child, ended } = await serve(it, 'ui');
  const stopped = { state: 'paused', reason: 'The run was stopped.' };

  await act({ type: 'retry', task: '1' });
  await expect.poll(it.states, PATIENTLY).toEqual(['running']);
  await act({ type: 'stop' });
  expect(await it.status()).toMatchObject(stopped);

  writeFileSync(join(it.root, 'greenlit.yaml'), 'jobs: many');
  expect(await (await act({ type: 'carry-on' })).text()).toContain('jobs');
  it.configure({});
  await act({ type: 'carry-on' });
  expect((await it.status()).state).toBe('running');
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
  expect(await it.status()).toMatchObject(stopped);
});
