import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeInterfaces } from '../../src/steps/interfaces.ts';
import { prepareDiff } from '../../src/steps/prepared-diff.ts';
import { isolatedRepository, openStore } from '../git/open.ts';

async function changed(before, after) {
  const { root, base, commit } = isolatedRepository(before);
  const change = { base, head: commit(after) };
  return { root, change, ...(await openStore(root)) };
}

test('interfaces show whole signatures, the new ones first, and no tests or lockfiles', async () => {
  const old = Array.from({ length: 20 }, (_, n) => `export const old${n} = ${n};\n`).join('');
  const { store, change } = await changed(
    { 'src/api.ts': old },
    {
      'src/api.ts': `${old}export function split(\n  cents: number,\n): number[] {\n  return secret;\n}\n`,
      'test/api.test.ts': 'export const helper = 1;\n',
      'package-lock.json': '{}\n',
    },
  );
  const tasks = new Map([['1', { title: 'Split' }]]);
  const text = await describeInterfaces({ store, tasks }, [{ id: '1', change }], change.head);
  expect(text).toContain('Task 1: Split\n  src/api.ts\n    export function split( cents: number, ): number[] {\n');
  expect(text).toContain('(and 6 more)');
  expect(text).not.toMatch(/secret|helper|package-lock/);
});

test('a diff names the generated files that it leaves out', async () => {
  const { store, change, root } = await changed({}, { 'a.js': 'code\n', 'package-lock.json': 'noise\n' });
  const diff = await prepareDiff(store, change, root, 'change');
  expect(diff).toMatch(/\+code[^]*left out as generated: package-lock\.json/);
  expect(diff).not.toContain('noise');
});

test('a long diff goes whole into a file', async () => {
  const { store, change, root } = await changed({}, { 'a.js': `${'code\n'.repeat(20_000)}the end\n` });
  expect(await prepareDiff(store, change, root, 'change')).toMatch(/^[^+]*\.git\/change\.diff[^+]*a\.js$/);
  expect(readFileSync(join(root, '.git/change.diff'), 'utf8')).toContain('+the end');
});
