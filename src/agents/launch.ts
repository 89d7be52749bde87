import type { AgentFault, Turn, TurnOutcome } from '../model/agent.ts';
import type { Controls, ProcessResult } from '../process/supervisor.ts';
import type { Program } from './program.ts';
import { brief } from './reader.ts';
import { lastWord, type Protocol, savedOutcome, saveOutcome, stdoutFile } from './saved-turn.ts';

export interface Launch extends Protocol {
  args: string[];
  env?: Record<string, string | undefined>;
  /** How long stdout may be quiet, after the agent's last word, before the program is ended. */
  lingerMs(outcome: TurnOutcome): number;
  /** What the program prints on stderr, before any event, when the conversation to resume is gone. */
  conversationLost?: RegExp;
}

const STDERR_TAIL_CHARS = 2000;
const SAVE_SESSION_MS = 5000;
/** Silence after which a line with no line break may be all that is coming. */
const UNFINISHED_LINE_MS = 5000;

/** A program that has reported gets time to save its session. One that met a fault would spend that time retrying. */
export const lingerUnlessFaulted = (outcome: TurnOutcome): number => (outcome.fault ? 250 : SAVE_SESSION_MS);

/** Runs one turn as one process, with the prompt on stdin, unless an earlier start of it has finished. */
export async function launch(program: Program, turn: Turn, spec: Launch): Promise<TurnOutcome> {
  const saved = await savedOutcome(turn, spec);
  if (saved) turn.log('The agent had finished this turn before the run stopped, so it was not started again.');
  const outcome = saved ?? (await runProgram(program, turn, spec));
  saveOutcome(turn, outcome);
  return outcome;
}

async function runProgram(program: Program, turn: Turn, spec: Launch): Promise<TurnOutcome> {
  let controls: Controls | undefined;
  let linger: NodeJS.Timeout | undefined;
  let stderr = '';
  const reader = spec.reader({
    log: (line) => turn.log(line),
    remember: (memory) => turn.remember(memory),
    setBusy: (busy) => controls?.setBusy(busy),
  });
  const result = await program.host.supervisor
    .run({
      command: [...program.command, ...spec.args],
      cwd: turn.workspace,
      env: { ...turn.env, ...spec.env },
      input: turn.prompt,
      timeoutMs: turn.timeoutMs,
      idleTimeoutMs: turn.idleTimeoutMs,
      signal: turn.signal,
      stdoutFile: stdoutFile(turn),
      onUnfinishedLine(given) {
        clearTimeout(linger);
        // The reader cannot take back half a line, so another one tries it. Its failure leaves the time-outs to act.
        const tryIt = (): Promise<void> =>
          lastWord(turn, spec).then(
            (word) => word && given.finish(),
            () => {},
          );
        linger = setTimeout(reader.concluded() ? () => given.finish() : tryIt, UNFINISHED_LINE_MS);
      },
      onLine(line, stream, given) {
        controls = given;
        if (stream === 'stderr') {
          stderr = `${stderr}\n${line}`.slice(-STDERR_TAIL_CHARS);
          if (line.trim()) turn.log(brief(line));
          return;
        }
        reader.read(line);
        clearTimeout(linger);
        if (reader.concluded()) linger = setTimeout(() => given.finish(), spec.lingerMs(reader.outcome()));
      },
    })
    .finally(() => clearTimeout(linger));

  const outcome = reader.outcome();
  if (reader.concluded() || (result.exitCode === 0 && !result.timedOut)) return outcome;
  const lost = turn.memory && spec.conversationLost?.test(stderr);
  const fault: AgentFault = lost
    ? { kind: 'conversation_lost', message: stderr.trim() }
    : faultOfProcess(result, turn, stderr.trim());
  return { fault, usage: outcome.usage, memory: outcome.memory };
}

function faultOfProcess(result: ProcessResult, turn: Turn, stderr: string): AgentFault {
  if (result.timedOut === 'total') {
    return { kind: 'timeout', message: `The turn passed limits.agentTimeout (${turn.timeoutMs / 1000}s).` };
  }
  if (result.timedOut === 'idle') {
    return { kind: 'timeout', message: `The agent was silent for limits.idleTimeout (${turn.idleTimeoutMs / 1000}s).` };
  }
  if (result.startError) return { kind: 'crash', message: `The agent could not start: ${result.startError}` };
  const end = result.exitCode === null ? 'was ended by a signal' : `exited with code ${result.exitCode}`;
  return { kind: 'crash', message: `The agent ${end} and gave no report.${stderr && `\n${stderr}`}` };
}
