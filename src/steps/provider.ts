import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentFault } from '../model/agent.ts';
import { Pause } from '../model/errors.ts';

const FIRST_WAIT_MS = 2000;
const LONGEST_GUESS_MS = 5 * 60_000;
/** Waits in a row, with no turn getting through, before the run pauses. With no advice they add up to half an hour. */
const MAX_WAITS = 12;
const NAP_MS = 1000;

const WORDS = {
  rate_limit: 'is rate-limited',
  overloaded: 'is overloaded',
  usage_limit: 'has reached its usage limit',
};

type Refusal = AgentFault & { kind: keyof typeof WORDS | 'auth' };

/** A fault that says nothing about the turn, and would meet any other turn of the same agent. */
export const isRefusal = (fault: AgentFault): fault is Refusal => fault.kind === 'auth' || fault.kind in WORDS;

/** One agent's standing with its provider. All of its turns back off, and pause, together. */
export class Provider {
  readonly #agent: string;
  readonly #longestWaitMs: number;
  readonly #announce: (message: string) => void;
  #paused: Pause | undefined;
  #notBefore = 0;
  #waits = 0;
  #firstRefusal: number | undefined;

  constructor(agent: string, longestWaitMs: number, announce: (message: string) => void) {
    this.#agent = agent;
    this.#longestWaitMs = longestWaitMs;
    this.#announce = announce;
  }

  /** Throws a Pause when no turn can go ahead until a person acts. */
  async ready(signal: AbortSignal): Promise<void> {
    // In naps, by the clock: timers stand still while a laptop sleeps, and a reset does not.
    while (!this.#paused && Date.now() < this.#notBefore) {
      await sleep(Math.min(NAP_MS, this.#notBefore - Date.now()), undefined, { signal });
    }
    if (this.#paused) throw this.#paused;
  }

  served(): void {
    this.#waits = 0;
    this.#firstRefusal = undefined;
  }

  refused({ kind, message, retryAfterSeconds }: Refusal): void {
    if (kind === 'auth') return this.#pause(`The agent "${this.#agent}" is not signed in. ${message}`);
    const what = `The agent "${this.#agent}" ${WORDS[kind]}`;
    if (kind === 'usage_limit' && retryAfterSeconds === undefined) {
      return this.#pause(`${what}, and does not say when that resets. ${message}`);
    }
    const now = Date.now();
    // Turns that were under way together are refused together, and that is one wait.
    const waiting = now < this.#notBefore;
    if (waiting && retryAfterSeconds === undefined) return;
    const guess = Math.min(LONGEST_GUESS_MS, FIRST_WAIT_MS * 2 ** this.#waits);
    const until = now + (retryAfterSeconds === undefined ? guess : retryAfterSeconds * 1000);
    this.#firstRefusal ??= now;
    if (until - this.#firstRefusal > this.#longestWaitMs) {
      return this.#pause(`${what} for another ${span(until - now)}, which is past limits.providerWait. ${message}`);
    }
    if (!waiting && ++this.#waits > MAX_WAITS)
      return this.#pause(`${what}, still after ${MAX_WAITS} waits. ${message}`);
    if (until > this.#notBefore + 1000) this.#announce(`${what}. Its turns wait for ${span(until - now)}.`);
    this.#notBefore = Math.max(this.#notBefore, until);
  }

  #pause(reason: string): void {
    this.#paused ??= new Pause(reason);
  }
}

function span(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 120) return `${seconds}s`;
  return seconds < 7200 ? `${Math.ceil(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`;
}
