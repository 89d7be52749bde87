import type { AgentFault } from '../model/agent.ts';

/** No status means that the provider could not be reached, which calls for the same patience as an overload. */
export function kindOfStatus(status: number | null | undefined): AgentFault['kind'] {
  if (status === 401 || status === 403) return 'auth';
  if (status === 402) return 'usage_limit';
  if (status === 413) return 'context';
  if (status === 429) return 'rate_limit';
  return !status || status === 408 || status >= 500 ? 'overloaded' : 'crash';
}

export function providerFault(kind: AgentFault['kind'], message: string, loginCommand: string): AgentFault {
  return { kind, message: kind === 'auth' ? `${message} Sign in again with \`${loginCommand}\`.` : message };
}
