import type { Turn } from '../model/agent.ts';
import type { Program } from './program.ts';

export interface Answer {
  ok: boolean;
  stdout: string;
  stderr: string;
}

const PROBE_TIMEOUT_MS = 60_000;

/** Runs a short command that tells an adapter about the machine. */
export async function probe(host: Program['host'], turn: Turn, command: string[]): Promise<Answer> {
  const output = { stdout: '', stderr: '' };
  const { exitCode } = await host.supervisor.run({
    command,
    cwd: turn.workspace,
    env: turn.env,
    timeoutMs: PROBE_TIMEOUT_MS,
    signal: turn.signal,
    onLine: (line, stream) => void (output[stream] += `${line}\n`),
  });
  return { ok: exitCode === 0, ...output };
}

export const UNSANDBOXED = "This machine has no working sandbox, so the agent's commands run with your own rights.";
