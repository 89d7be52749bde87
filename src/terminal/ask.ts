import { createInterface } from 'node:readline';
import type { PlanOptions } from '../api/planning/index.ts';
import type { RunOptions } from '../api/run.ts';
import { type Line, stderr, stdout } from './screen.ts';
import { APPROVE_PROMPT, assumptionQuestion, SETTLE_PROMPT } from './wording/planning.ts';
import { offer, OFFER_PROMPT, offerAnswered } from './wording/second-agent.ts';
import { ANSWER_PROMPT, question } from './wording/summary.ts';

const atTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Offers a second agent to the person at the terminal. Only a yes accepts it. Absent when there is no terminal. */
export function terminalOffer(signal?: AbortSignal): RunOptions['offer'] {
  if (!atTerminal()) return undefined;
  return async (agent) => {
    stderr.print(offer(agent));
    const answer = await readAnswer(OFFER_PROMPT, signal);
    if (answer === undefined) return undefined;
    const accepted = /^y(es)?$/i.test(answer);
    stderr.print(offerAnswered(accepted ? agent : 'none'));
    return accepted;
  };
}

/** Puts writers' questions to the person at the terminal, one at a time. Absent when there is no terminal. */
export function terminalAsker(): RunOptions['ask'] {
  if (!atTerminal()) return undefined;
  let previous: Promise<unknown> = Promise.resolve();
  return ({ task, text, signal }) => {
    const answer = previous.then(() => {
      if (signal.aborted || process.stdin.readableEnded) return undefined;
      stderr.print(question(task, text));
      return readAnswer(ANSWER_PROMPT, signal).then((typed) => typed || undefined);
    });
    previous = answer;
    return answer;
  };
}

/** Puts a plan's assumptions, and then the plan, to the person at the terminal. Absent when there is no terminal. */
export function terminalPerson(signal: AbortSignal): PlanOptions['person'] {
  if (!atTerminal()) return undefined;
  const ask = async (lines: Line[], prompt: string): Promise<string | undefined> => {
    if (signal.aborted || process.stdin.readableEnded) return undefined;
    stderr.print(lines);
    return (await readAnswer(prompt, signal)) || undefined;
  };
  return {
    settle: (assumption, tasks) => ask(assumptionQuestion(assumption, tasks), SETTLE_PROMPT),
    approve: (plan) => ask(['', plan], APPROVE_PROMPT),
  };
}

function readAnswer(prompt: string, signal: AbortSignal | undefined): Promise<string | undefined> {
  const releases = [stderr.hold(), ...(process.stdout.isTTY ? [stdout.hold()] : [])];
  const input = createInterface({ input: process.stdin, output: process.stderr, prompt, signal });
  const lines: string[] = [];
  return new Promise((resolve) => {
    input.on('line', (line) => {
      // Closing later keeps the lines of a paste together, rather than giving them to the next question.
      if (lines.push(line) === 1) setImmediate(() => input.close());
    });
    // In raw mode the terminal sends no signal for Ctrl-C.
    input.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
    input.on('error', () => input.close());
    input.once('close', () => {
      // Past the screen, to end the prompt's line before the held lines come out.
      process.stderr.write(lines.length > 0 ? '\n' : '\n\n');
      for (const release of releases) release();
      resolve(lines.length > 0 ? [...lines, input.line].join('\n').trim() : undefined);
    });
    input.prompt();
  });
}
