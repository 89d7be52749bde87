import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lackOfSpace } from './disk.ts';
import type { Family } from './family.ts';
import { followLines } from './follow.ts';
import { makePipes, type Relay, startRelay } from './relay.ts';
import type { Controls, ProcessResult, ProcessSpec } from './supervisor.ts';

const STREAMS = ['stdout', 'stderr'] as const;
const CENSUS_MS = 1000;
/** For a filter such as `tee` to pass on the last output of a program that has exited. */
const FLUSH_MS = 250;
const DRAIN_MS = 2000;

/** Runs one program until it exits or must be stopped, ends its family, and reads the last of its output. */
export async function supervise(spec: ProcessSpec, family: Family): Promise<ProcessResult> {
  const files = { stdout: spec.stdoutFile ?? join(family.folder, 'stdout'), stderr: join(family.folder, 'stderr') };
  // What a program did with no room to write says nothing about the code, so nobody may read it later either.
  const requireSpace = (): void => {
    const fault = lackOfSpace([spec.cwd, tmpdir()]);
    if (!fault) return;
    rmSync(files.stdout, { force: true });
    throw fault;
  };
  requireSpace();
  const { child, relays } = await start(spec, family, files);

  let result: ProcessResult | undefined;
  let failure: unknown;
  let wake!: () => void;
  const stopped = new Promise<void>((resolve) => (wake = resolve));
  const stop = (how: Partial<ProcessResult> = {}): void => {
    result ??= { exitCode: null, ...how };
    wake();
  };
  const fail = (error: unknown): void => {
    failure ??= error;
    stop();
  };
  const abort = (): void => stop();
  child.on('exit', (exitCode) => stop({ exitCode }));
  child.on('error', (error) => stop({ startError: error.message }));
  spec.signal.addEventListener('abort', abort);
  if (spec.signal.aborted) stop();

  let busy = false;
  const controls: Controls = { finish: () => stop(), setBusy: (value) => void (busy = value) };
  const idle = spec.idleTimeoutMs
    ? setTimeout(() => busy || stop({ timedOut: 'idle' }), spec.idleTimeoutMs)
    : undefined;
  const total = setTimeout(stop, spec.timeoutMs, { timedOut: 'total' });
  const census = setInterval(() => family.takeCensus().then(requireSpace).catch(fail), CENSUS_MS);
  const followers = STREAMS.map((name) =>
    followLines(files[name], (line) => spec.onLine(line, name, controls), {
      signal: spec.signal,
      onOutput(unfinished) {
        idle?.refresh();
        if (unfinished && name === 'stdout') spec.onUnfinishedLine?.(controls);
      },
    }),
  );
  for (const { done } of followers) done.catch(fail);
  const drained = Promise.all(relays.map((relay) => relay.drained.catch(fail)));
  if (child.pid !== undefined) await family.adopt(child.pid).catch(fail);

  await stopped;
  clearInterval(census);
  spec.signal.removeEventListener('abort', abort);
  if (result!.exitCode !== null) await atMost(FLUSH_MS, drained);
  await family.end().catch(fail);
  await atMost(DRAIN_MS, drained);
  for (const relay of relays) relay.cut();
  await Promise.all(followers.map((follower) => follower.finish().catch(fail)));
  for (const timer of [idle, total]) clearTimeout(timer);
  requireSpace();
  if (failure) throw failure;
  return result!;
}

async function start(
  spec: ProcessSpec,
  family: Family,
  files: Record<(typeof STREAMS)[number], string>,
): Promise<{ child: ChildProcess; relays: Relay[] }> {
  const [program = '', ...args] = spec.command;
  const stdin = join(family.folder, 'stdin');
  writeFileSync(stdin, spec.input ?? '');
  rmSync(files.stdout, { force: true });
  await makePipes(STREAMS.map((name) => family.pipePath(name)));
  const stdio = [openSync(stdin, 'r')];
  try {
    const relays = STREAMS.map((name) => {
      const relay = startRelay(family.pipePath(name), files[name]);
      stdio.push(relay.descriptor);
      return relay;
    });
    const env = { ...process.env, PWD: spec.cwd, ...spec.env, ...family.env };
    return { child: spawn(program, args, { cwd: spec.cwd, env, stdio, detached: true }), relays };
  } finally {
    for (const descriptor of stdio) closeSync(descriptor);
  }
}

async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}
