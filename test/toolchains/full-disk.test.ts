import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { world } from '../support/world.ts';

/** Moves a folder onto a small disk that only the commands started through `enter` see. */
async function smallDisk(folder, env) {
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs -o size=24m small "$1" && echo mounted && read -r _';
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, 'sh', folder], { env });
  onTestFinished(() => void holder.kill());
  await Promise.race([once(holder.stdout, 'data'), text(holder.stderr).then(expect.fail)]);
  const inside = (path) => `/proc/${holder.pid}/root${path}`;
  cpSync(folder, inside(folder), { recursive: true });
  const ballast = inside(join(folder, 'ballast'));
  return {
    inside,
    enter: (cwd) => ['--target', String(holder.pid), '--user', '--mount', '--preserve-credentials', `--wdns=${cwd}`],
    fill: () => expect(() => writeFileSync(ballast, Buffer.alloc(25 << 20), { flag: 'a' })).toThrow('ENOSPC'),
    free: () => rmSync(ballast),
  };
}

const MOMENTS = [
  (event) => event.type === 'started',
  (event) => event.type === 'turn-started' && event.phase === 'red',
  (event) => event.type === 'turn-ended',
  (event) => event.type === 'work' && event.work.stage === 'check',
  (event) => event.type === 'turn-started' && event.role === 'spec-reviewer',
  (event) => event.type === 'work' && event.work.stage === 'merge',
];

test.each([
  ['the repository', (it) => join(it.root, '.git')],
  ['the cache folder', (it) => join(it.env.HOME, '.cache')],
])('a run carries on each time the disk of %s has been full', async (_, folderOf) => {
  let filledInTurn = false;
  const it = await world({
    agent(turn) {
      turn.workspace = disk.inside(turn.workspace);
      if (turn.phase === 'green' && !filledInTurn) {
        filledInTurn = true;
        disk.fill();
      }
      try {
        return turn.honest();
      } catch (error) {
        return { status: 'blocked', summary: error.message };
      }
    },
  });
  const disk = await smallDisk(folderOf(it), it.env);
  const events = [];
  async function run(moment) {
    const args = [...disk.enter(it.root), process.execPath, process.env.GREENLIT_BIN, 'run', 'plan.md', '--json'];
    const child = spawn('nsenter', args, { env: it.env });
    onTestFinished(() => void child.kill('SIGKILL'));
    createInterface(child.stdout).on('line', (line) => {
      events.push(JSON.parse(line));
      if (moment?.(events.at(-1))) disk.fill();
    });
    const [[code], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]);
    return { code, stderr };
  }

  disk.fill();
  const waiting = [...MOMENTS];
  let stops = 0;
  for (;;) {
    const { code, stderr } = await run((event) => waiting[0]?.(event) && waiting.shift());
    if (code === 0) break;
    expect([code, events.at(-1).code, ++stops < 12], stderr).toEqual([2, 'disk-full', true]);
    disk.free();
  }
  expect(stops).toBeGreaterThanOrEqual(5);
  expect(events.filter(({ type, gate }) => type === 'sent-back' || gate?.result === 'fail')).toEqual([]);
  const git = (...args) =>
    execFileSync('nsenter', [...disk.enter(it.root), 'git', ...args], { env: it.env }).toString();
  expect(git('log', '--format=%s', 'main..greenlit/plan')).toBe('Add word 1\n');
  expect(git('show', 'greenlit/plan:src/w1.js')).toContain("'w1'");
  expect(git('fsck', '--no-dangling')).toBe('');
});
