import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { Screen } from '../../src/terminal/screen.ts';
import { Transcript } from '../../src/terminal/transcript.ts';
import { scratchFolder } from '../support/scratch.ts';

test('a growing log is followed to its end before what comes after it, and no part is shown twice', async () => {
  let shown = '';
  const transcript = new Transcript(new Screen(new PassThrough().on('data', (chunk) => (shown += chunk))));
  const log = join(scratchFolder(), 'turn.log');
  appendFileSync(log, 'one\ntw');
  transcript.show(log, 'turn');
  transcript.say(['next']);
  await expect.poll(() => shown, { timeout: 60_000 }).toBe('  | one\n  | tw');

  appendFileSync(log, 'o\n');
  transcript.finish('turn');
  await transcript.printed();
  appendFileSync(log, 'resumed');
  transcript.show(log);
  transcript.show(`${log}.absent`);
  await transcript.printed();
  expect(shown).toBe('  | one\n  | two\nnext\n  | resumed\n');
});
