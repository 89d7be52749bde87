import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { onTestFinished } from 'vitest';

/** A `sleep` command that no other test uses, and a way to see which processes run it. */
export function sleepers() {
  const command = `sleep 600.${randomInt(1e9, 1e10)}`;
  const pids = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: Infinity })
      .split('\n')
      .filter((line) => line.trim().replace(/^\d+ +/, '') === command)
      .map((line) => Number.parseInt(line));
  onTestFinished(() => pids().forEach((pid) => process.kill(pid, 'SIGKILL')));
  return { command, pids };
}

/** A shell command that starts `command` in a session of its own, and leaves it with no parent. */
export const daemon = (command, options = { stdio: 'ignore' }) => {
  const start = `require("child_process").spawn("/bin/sh", ["-c", ${JSON.stringify(command)}], ${JSON.stringify({ detached: true, ...options })}).unref()`;
  return `'${process.execPath}' -e '${start}'`;
};

/** Kills an engine as a power cut would: its watchdog goes first. */
export function killWithWatchdog(engine) {
  const watchdogs = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,command='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/ +/))
    .filter(([, parent, ...words]) => Number(parent) === engine.pid && words.includes('greenlit-watchdog'));
  for (const [pid] of watchdogs) process.kill(Number(pid), 'SIGKILL');
  engine.kill('SIGKILL');
}
