import type { AgentFault } from '../../model/agent.ts';
import { kindOfStatus, providerFault } from '../faults.ts';

/** Codex's error events hold a sentence and no code. The first match decides. */
const WORDINGS: [RegExp, AgentFault['kind']][] = [
  [/usage limit|quota exceeded|insufficient_quota|out of credits|spend cap/i, 'usage_limit'],
  [/context window|context_length_exceeded/i, 'context'],
  [/sign in again|not logged in|missing environment variable|refresh token/i, 'auth'],
  [/rate limit/i, 'rate_limit'],
  [/high demand|at capacity|overloaded|stream disconnected|connection failed|network|timed out/i, 'overloaded'],
];
const RETRY = /^Reconnecting\.\.\. ?(?:(\d+)\/\d+)?/;
const RESET = /try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i;
const OWN_RETRIES = 2;

export function faultOfFailure(message: string): AgentFault {
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  const worded = WORDINGS.find(([wording]) => wording.test(message))?.[1];
  const byStatus = status ? kindOfStatus(Number(status)) : 'crash';
  const fault = providerFault(byStatus === 'auth' ? byStatus : (worded ?? byStatus), message, 'codex login');
  const retryAfterSeconds = secondsToReset(message);
  return retryAfterSeconds === undefined ? fault : { ...fault, retryAfterSeconds };
}

/** Codex gives local time, with the date unless it is today. It drops the seconds, so the whole minute is waited out. */
function secondsToReset(message: string): number | undefined {
  const [, day, year, time] = RESET.exec(message) ?? [];
  const reset = Date.parse(`${day ? `${day} ${year}` : new Date().toDateString()} ${time}`);
  return time && reset ? Math.max(1, Math.ceil((reset - Date.now()) / 1000) + 60) : undefined;
}

/**
 * The fault behind a notice that Codex is about to retry, when that is not worth waiting for. A dropped stream usually
 * is. A rate limit is not: Codex would sleep as long as the provider asks, and the notice does not say how long.
 */
export function faultOfRetry(message: string): AgentFault | undefined {
  const retry = RETRY.exec(message);
  if (!retry) return undefined;
  const fault = faultOfFailure(message.slice(retry[0].length).replace(/^ ?\((.*)\)$/s, '$1'));
  // A notice with no count belongs to a retry that never gives up.
  const patient = Number(retry[1] ?? Infinity) <= OWN_RETRIES && fault.kind !== 'rate_limit';
  return patient ? undefined : { ...fault, kind: fault.kind === 'crash' ? 'overloaded' : fault.kind };
}
