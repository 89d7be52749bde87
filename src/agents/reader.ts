import type { Memory, TurnOutcome } from '../model/agent.ts';

/** What a reader tells whoever feeds it. Reading a finished turn's output again needs none of it. */
export interface Listener {
  log(line: string): void;
  remember(memory: Memory): void;
  /** One of the agent's own commands is running. */
  setBusy(busy: boolean): void;
}

/** Turns one turn's stdout into its outcome. It does no I/O, so saved output reads the same as live output. */
export interface StreamReader {
  read(line: string): void;
  /** Whether the output so far holds the agent's last word: a report, a fault, or an end with neither. */
  concluded(): boolean;
  outcome(): TurnOutcome;
}

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const LOG_LINE_CHARS = 300;

/** Text as one short line of a transcript. */
export function brief(text: string): string {
  const line = text
    .slice(0, LOG_LINE_CHARS * 10)
    .replaceAll(/\s+/g, ' ')
    .trim();
  return line.length > LOG_LINE_CHARS ? `${line.slice(0, LOG_LINE_CHARS)}…` : line;
}

/** This turn's share of a figure that adds up over a conversation. A total that fell was started afresh. */
export function sinceLastTurn(total: number, earlier: Memory[string] | undefined): number {
  return typeof earlier === 'number' && earlier <= total ? total - earlier : total;
}
