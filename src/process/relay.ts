import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** The engine's PATH may hold only what the project needs. */
const HELPER = { detached: true, env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: 'C' } };

/**
 * A pipe that `cat` copies into a file. Given the file itself, a child's `> /dev/stdout` would truncate it, and only
 * the child would learn of a failed write. Node's own pipes are sockets, which `/dev/stdout` cannot open, and what is
 * in them dies with the engine.
 */
export interface Relay {
  /** The end to write to. The caller closes it. */
  descriptor: number;
  /** Settles when the last writer has gone and all is in the file. Rejects as soon as a write fails. */
  drained: Promise<void>;
  /** Stops waiting for a writer that could not be ended. */
  cut(): void;
}

export async function makePipes(paths: string[]): Promise<void> {
  await succeeds(spawn('mkfifo', ['-m', '600', ...paths], { ...HELPER, stdio: ['ignore', 'ignore', 'pipe'] }));
}

export function startRelay(pipe: string, file: string): Relay {
  const output = openSync(file, 'ax');
  const input = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  const descriptor = openSync(pipe, 'w');
  rmSync(pipe);
  const cat = spawn('cat', [], { ...HELPER, stdio: [input, output, 'pipe'] });
  for (const ours of [input, output]) closeSync(ours);
  const drained = succeeds(cat);
  drained.catch(() => {});
  return { descriptor, drained, cut: () => void cat.kill('SIGKILL') };
}

async function succeeds(child: ChildProcess): Promise<void> {
  const [[code, signal], stderr] = await Promise.all([once(child, 'exit'), text(child.stderr!)]);
  if (code !== 0 && !child.killed) throw new Error(stderr.trim() || `${child.spawnfile} ended with ${code ?? signal}`);
}
