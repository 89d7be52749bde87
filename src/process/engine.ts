import { spawn } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatIdentity, type Identity, ownProcess, parseIdentities } from './table.ts';

const POLL_MS = 100;
/** The bundle puts it beside every other file. */
const WATCHDOG = fileURLToPath(new URL('watchdog.js', import.meta.url));

const runningFile = (runFolder: string): string => join(runFolder, 'engine');
const stoppingFile = (runFolder: string): string => join(runFolder, 'engine.stopping');

/**
 * Records this process as the run's engine, whose lock it must hold, until the result is called.
 * If it dies before that, a watchdog ends what it had started.
 */
export async function registerEngine(runFolder: string, onStopRequest: () => void): Promise<() => void> {
  const identity = formatIdentity(await ownProcess());
  rmSync(stoppingFile(runFolder), { force: true });
  writeFileSync(runningFile(runFolder), identity);
  const poll = setInterval(() => existsSync(runningFile(runFolder)) || onStopRequest(), POLL_MS);

  // The shell sleeps until its stdin closes, which the system does for us when we die.
  const script = 'read -r released || exec "$@"';
  const watchdog = spawn(
    '/bin/sh',
    ['-c', script, 'greenlit-watchdog', process.execPath, WATCHDOG, runFolder, identity],
    {
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    },
  );
  // Without it, the next command ends the orphans.
  watchdog.on('error', () => {}).stdin.on('error', () => {});
  return () => {
    clearInterval(poll);
    watchdog.stdin.end('\n');
    for (const file of [runningFile, stoppingFile]) rmSync(file(runFolder), { force: true });
  };
}

/**
 * Asks the run's engine to stop, and returns who that is. A signal would reach all runs of a program that embeds the
 * library, and a rename works even on a full disk.
 */
export function requestStop(runFolder: string): Identity | undefined {
  try {
    if (existsSync(runningFile(runFolder))) renameSync(runningFile(runFolder), stoppingFile(runFolder));
    return parseIdentities(readFileSync(stoppingFile(runFolder), 'utf8'))[0];
  } catch (error) {
    // It has yet to register, or has just left.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
