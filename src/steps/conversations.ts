import { randomUUID } from 'node:crypto';
import type { Memory, TurnOutcome } from '../model/agent.ts';
import type { Ledger } from './context.ts';

interface Saved {
  session: string;
  agent: string;
  workspace: string;
  memory?: Memory | undefined;
  /** A turn has finished, so the agent has surely read the brief. */
  briefed: boolean;
  /** The latest try. What it changed is read from its outcome, so that a crash cannot come between the two. */
  latest: string;
}

export interface Conversation extends Saved {
  /** The workspace may hold the work of a try that did not finish. */
  cutShort: boolean;
  remember(memory: Memory): void;
}

/** A conversation as it stands for this try. It begins again when it is full or lost, or with another agent or folder. */
export function joinConversation(
  ledger: Ledger,
  name: string,
  { id, agent, workspace }: { id: string; agent: string; workspace: string },
): Conversation {
  const key = `conversation/${name}`;
  const known = ledger.recall<Saved>(key);
  const outcome = known && ledger.recall<TurnOutcome>(known.latest);
  const finished = outcome !== undefined && !outcome.fault;
  const spent = outcome?.fault?.kind === 'context' || outcome?.fault?.kind === 'conversation_lost';
  const saved: Saved =
    known?.agent === agent && known.workspace === workspace && !spent
      ? { ...known, memory: outcome?.memory ?? known.memory, briefed: known.briefed || finished, latest: id }
      : { session: randomUUID(), agent, workspace, briefed: false, latest: id };
  ledger.remember(key, saved);
  return {
    ...saved,
    cutShort: known !== undefined && !finished,
    remember: (memory) => ledger.remember(key, { ...saved, memory }),
  };
}
