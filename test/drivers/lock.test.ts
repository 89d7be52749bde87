import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isLocked, takeLock } from '../../src/drivers/embedded/lock.ts';
import { scratchFolder } from '../support/scratch.ts';

test('a lock has one holder until it is released', () => {
  const path = join(scratchFolder(), 'lock');
  expect([isLocked(path), existsSync(path)]).toEqual([false, false]);
  const release = takeLock(path);
  expect([isLocked(path), takeLock(path), isLocked(path)]).toEqual([true, undefined, true]);
  release();
  expect(isLocked(path)).toBe(false);
});

test('a lock is free once its holder is killed', async () => {
  const path = join(scratchFolder(), 'lock');
  const hold = `globalThis.held = new (require('libsql'))(process.argv[1]); held.exec('BEGIN EXCLUSIVE');
    console.log('held'); process.stdin.resume();`;
  const holder = spawn(process.execPath, ['-e', hold, path]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  expect(isLocked(path)).toBe(true);
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  const release = takeLock(path);
  expect(release).toBeDefined();
  release();
});
