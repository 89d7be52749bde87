import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** Starts the built command. `output` grows as it prints. */
export function start(args, { cwd, env }) {
  const child = spawn(process.execPath, [process.env.GREENLIT_BIN, ...args], { cwd, env });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export const PATIENTLY = { timeout: 120_000, interval: 100 };
