import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../git/replace-file.ts';
import type { Turn, TurnOutcome } from '../model/agent.ts';
import { followLines } from '../process/follow.ts';
import type { Listener, StreamReader } from './reader.ts';

export interface Protocol {
  reader(listener: Listener): StreamReader;
  /** The stream has no end marker, so a report that more output follows may have been only an example. */
  openEnded?: boolean;
}

const DEAF: Listener = { log() {}, remember() {}, setBusy() {} };

export const stdoutFile = (turn: Turn): string => join(turn.scratch, 'stdout');
const outcomeFile = (turn: Turn): string => join(turn.scratch, 'outcome.json');

export function saveOutcome(turn: Turn, outcome: TurnOutcome): void {
  if (!outcome.fault) replaceFile(outcomeFile(turn), JSON.stringify(outcome));
}

/** The outcome of an earlier start of this turn that finished, though the engine did not live to record it. */
export async function savedOutcome(turn: Turn, protocol: Protocol): Promise<TurnOutcome | undefined> {
  if (existsSync(outcomeFile(turn))) return JSON.parse(readFileSync(outcomeFile(turn), 'utf8')) as TurnOutcome;
  const outcome = await lastWord(turn, protocol);
  return outcome?.fault ? undefined : outcome;
}

/** What the turn's stdout concludes with so far, a last line with no line break included. */
export async function lastWord(turn: Turn, protocol: Protocol): Promise<TurnOutcome | undefined> {
  if (!existsSync(stdoutFile(turn))) return undefined;
  const reader = protocol.reader(DEAF);
  let superseded = false;
  const read = (line: string): void => {
    const before = protocol.openEnded && reader.outcome();
    reader.read(line);
    if (before && line.trim()) superseded = reader.outcome() === before;
  };
  await followLines(stdoutFile(turn), read, { signal: turn.signal }).finish();
  turn.signal.throwIfAborted();
  return reader.concluded() && !superseded ? reader.outcome() : undefined;
}
