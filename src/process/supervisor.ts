import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endFamily, FAMILY_VARIABLE } from './family.ts';
import { followLines } from './follow.ts';

/** What a line's reader can tell the supervisor. */
export interface Controls {
  /** The process has said all that matters. It is ended if it does not exit within `graceMs`. */
  finish(graceMs: number): void;
  /** While busy, as during an agent's own command, silence is not idleness. */
  setBusy(busy: boolean): void;
}

export interface ProcessSpec {
  command: string[];
  cwd: string;
  /** Added to the engine's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
  timeoutMs: number;
  idleTimeoutMs?: number;
  signal: AbortSignal;
  onLine(line: string, stream: 'stdout' | 'stderr', controls: Controls): void;
}

export interface ProcessResult {
  /** Null when the process never started or was ended by a signal. */
  exitCode: number | null;
  timedOut?: 'total' | 'idle';
  /** Why the program could not be started. */
  startError?: string;
}

const STREAMS = ['stdout', 'stderr'] as const;

export interface Launcher {
  /** Rejects only when `spec.signal` aborts, and then after the process has ended. */
  run(spec: ProcessSpec): Promise<ProcessResult>;
}

/** Runs every agent, test and set-up command of a run, and leaves none of their descendants behind. */
export class Supervisor implements Launcher {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async run(spec: ProcessSpec): Promise<ProcessResult> {
    spec.signal.throwIfAborted();
    const family = randomUUID();
    const spool = join(this.#folder, family);
    mkdirSync(spool, { recursive: true });
    try {
      const result = await supervise(spec, family, spool);
      spec.signal.throwIfAborted();
      return result;
    } finally {
      rmSync(spool, { recursive: true, force: true });
    }
  }
}

// The streams are files, not pipes: no child can hold them open against us, and output never piles up in memory.
async function supervise(spec: ProcessSpec, family: string, spool: string): Promise<ProcessResult> {
  const [program = '', ...args] = spec.command;
  writeFileSync(join(spool, 'stdin'), spec.input ?? '');
  const stdio = [openSync(join(spool, 'stdin'), 'r'), ...STREAMS.map((name) => openSync(join(spool, name), 'a'))];
  const env = { ...process.env, PWD: spec.cwd, ...spec.env, [FAMILY_VARIABLE]: family };
  const child = spawn(program, args, { cwd: spec.cwd, env, stdio, detached: true });
  for (const descriptor of stdio) closeSync(descriptor);

  const result: ProcessResult = { exitCode: null };
  let stop!: () => void;
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  const timeOut = (kind: 'total' | 'idle'): void => {
    result.timedOut ??= kind;
    stop();
  };
  let busy = false;
  const timers = [setTimeout(timeOut, spec.timeoutMs, 'total')];
  const idle = spec.idleTimeoutMs ? setTimeout(() => busy || timeOut('idle'), spec.idleTimeoutMs) : undefined;
  const controls: Controls = {
    finish: (graceMs) => void timers.push(setTimeout(stop, graceMs)),
    setBusy: (value) => void (busy = value),
  };
  const followers = STREAMS.map((name) =>
    followLines(join(spool, name), (line) => {
      idle?.refresh();
      spec.onLine(line, name, controls);
    }),
  );
  child.on('exit', (code) => {
    result.exitCode = code;
    stop();
  });
  child.on('error', (error) => {
    result.startError = error.message;
    stop();
  });
  spec.signal.addEventListener('abort', stop);

  await stopped;
  const settled = { ...result };
  spec.signal.removeEventListener('abort', stop);
  if (child.pid !== undefined) await endFamily({ family, group: child.pid });
  await Promise.all(followers.map((follower) => follower.finish()));
  for (const timer of [...timers, idle]) clearTimeout(timer);
  return settled;
}
