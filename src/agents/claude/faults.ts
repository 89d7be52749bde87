import type { AgentFault } from '../../model/agent.ts';
import { kindOfStatus, providerFault } from '../faults.ts';
import type { ClaudeEvent } from './events.ts';

const LOGIN = 'claude auth login';
const LONGEST_OWN_WAIT_MS = 5000;
const KIND_OF_ERROR = new Map<string | undefined, AgentFault['kind']>([
  ['authentication_failed', 'auth'],
  ['billing_error', 'usage_limit'],
  ['rate_limit', 'rate_limit'],
  ['overloaded', 'overloaded'],
  ['server_error', 'overloaded'],
]);

/** What earlier events of the turn said about a failure. */
export interface Trouble {
  error?: string;
  /** The subscription's allowance is spent. Its requests fail as 429s too, but waiting a minute does not help. */
  outOfAllowance?: boolean;
}

/** A short wait is left to the program, which keeps the turn going. */
export function faultOfRetry(event: ClaudeEvent, trouble: Trouble): AgentFault | undefined {
  const delayMs = event.retry_delay_ms ?? 0;
  if (delayMs <= LONGEST_OWN_WAIT_MS) return undefined;
  const kind = KIND_OF_ERROR.get(event.error) ?? kindOfStatus(event.error_status);
  const message = `Claude Code's request failed (${event.error_status ?? event.error}).`;
  return { ...faultOf(kind, message, trouble), retryAfterSeconds: Math.ceil(delayMs / 1000) };
}

export function faultOfResult(event: ClaudeEvent, trouble: Trouble): AgentFault | undefined {
  // A model that never met the schema gave no report, and the engine asks for it again.
  if (!event.is_error || event.subtype === 'error_max_structured_output_retries') return undefined;
  const message = event.result || event.errors?.join('\n') || `Claude Code ended with ${event.subtype}.`;
  if (event.errors?.some((error) => error.startsWith('No conversation found'))) {
    return { kind: 'conversation_lost', message };
  }
  if (event.terminal_reason === 'prompt_too_long' || event.terminal_reason === 'blocking_limit') {
    return { kind: 'context', message };
  }
  const fromProvider = event.terminal_reason === 'api_error' || event.api_error_status;
  const kind = KIND_OF_ERROR.get(trouble.error) ?? (fromProvider ? kindOfStatus(event.api_error_status) : 'crash');
  return faultOf(kind, message, trouble);
}

const faultOf = (kind: AgentFault['kind'], message: string, trouble: Trouble): AgentFault =>
  providerFault(kind === 'rate_limit' && trouble.outOfAllowance ? 'usage_limit' : kind, message, LOGIN);
