import type { ResearchPolicy } from './research.ts';
import type { Phase, Role } from './roles.ts';

/** What one turn used. A cost that the agent does not report is absent, never zero. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  costUsd?: number;
}

/** An adapter's own note of a conversation (its id, its running totals), handed back to it on the next turn. */
export type Memory = Record<string, string | number>;

export interface Turn {
  role: Role;
  /** Empty for a whole-run role. */
  task: string;
  phase?: Phase;
  /** The same for every turn of one conversation. */
  conversation: string;
  /** Absent on a conversation's first turn. */
  memory?: Memory;
  model?: string;
  /** For a researcher: all that it may reach. */
  research?: ResearchPolicy | undefined;
  prompt: string;
  /** Draft-07 JSON Schema of the report. Optional properties are left out of `required`. */
  schema: Record<string, unknown>;
  workspace: string;
  /** The adapter's folder for this turn. If the engine dies before it records the outcome, the next try finds it as it was. */
  scratch: string;
  /** Variables that the project's own commands need in this workspace. */
  env: Record<string, string>;
  timeoutMs: number;
  idleTimeoutMs: number;
  signal: AbortSignal;
  /** Receives a readable account of the turn as it happens. */
  log(line: string): void;
  /** Called as soon as the conversation could be resumed, so that a turn that is cut short keeps its context. */
  remember(memory: Memory): void;
}

export interface AgentFault {
  kind: 'rate_limit' | 'overloaded' | 'usage_limit' | 'auth' | 'context' | 'timeout' | 'conversation_lost' | 'crash';
  /** For `auth`, it names the command that mends the login. */
  message: string;
  retryAfterSeconds?: number;
}

/** With no fault, `report` is whatever the agent gave, unchecked, and is absent when it gave none. */
export interface TurnOutcome {
  report?: unknown;
  /** The outside addresses that it tried, where the adapter can see them. */
  calls?: string[] | undefined;
  fault?: AgentFault;
  usage?: Usage;
  memory?: Memory;
}

export interface Agent {
  /** Whether a later turn of a conversation still knows the earlier ones. If not, each prompt stands alone. */
  remembers: boolean;
  /** Rejects only when `turn.signal` aborts. */
  take(turn: Turn): Promise<TurnOutcome>;
}
