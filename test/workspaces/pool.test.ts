import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isolatedRepository } from '../git/open.ts';
import { writeFiles } from '../support/scratch.ts';
import { openPool, read } from './open.ts';

test('an owner gets its folder back untouched after a crash, and the next owner gets no label', async () => {
  const project = isolatedRepository({ a: '1' });
  const first = await (await openPool(project)).checkedOut('writer', 'task/1');
  first.relabel('green');
  writeFiles(first.path, { a: 'half done' });

  const { pool } = await openPool(project);
  await pool.releaseAllBut(['task/1']);
  expect((await pool.lease('writer', 'task/2')).path).not.toBe(first.path);
  const again = await pool.lease('writer', 'task/1');
  expect([again.path, again.label(), read(again, 'a')]).toEqual([first.path, 'green', 'half done']);

  await pool.release('task/1');
  await pool.release('task/1');
  expect((await pool.lease('gate', 'check')).path).not.toBe(first.path);
  const next = await pool.lease('writer', 'task/3');
  expect([next.path, next.label()]).toEqual([first.path, undefined]);
});

test("runs share warm folders but not leases, even when the earlier run's store is gone", async () => {
  const project = isolatedRepository({ a: '1' });
  const [one, two] = [await openPool(project, { run: 'one' }), await openPool(project, { run: 'two' })];
  const first = await one.checkedOut('writer', 'task');
  writeFiles(first.path, { a: 'only in the first store', b: '2' });
  await first.snapshot(project.base);
  await two.pool.releaseAllBut([]);
  expect((await two.pool.lease('writer', 'task')).path).not.toBe(first.path);

  await one.pool.releaseAllBut([]);
  rmSync(one.store.folder, { recursive: true });
  const warm = await two.checkedOut('writer', 'other');
  expect(warm.path).toBe(first.path);
  expect(await two.changes(warm)).toEqual([]);
});

test('work outlives the cache folder', async () => {
  const project = isolatedRepository({ a: '1' });
  const { checkedOut, cacheFolder } = await openPool(project);
  const workspace = await checkedOut('writer', 'task');
  writeFiles(workspace.path, { a: '2' });
  const commit = await workspace.snapshot(project.base);
  rmSync(cacheFolder, { recursive: true });
  expect(read(await (await openPool(project)).checkedOut('writer', 'task', commit), 'a')).toBe('2');
});

test('a gate whose cache was deleted has no verdict, and nobody gets its folder meanwhile', async () => {
  const { pool, checkedOut, cacheFolder } = await openPool(isolatedRepository({ a: '1' }));
  const first = await checkedOut('gate', 'first');
  rmSync(cacheFolder, { recursive: true });
  expect((await checkedOut('gate', 'second')).path).not.toBe(first.path);
  await expect(pool.release('first')).rejects.toThrow('deleted while it was in use');
  await pool.release('second');
});
