import * as z from 'zod';
import type { AgentFault, TurnOutcome } from '../../model/agent.ts';
import { brief, isObject, type JsonObject, type Listener, type StreamReader } from '../reader.ts';
import { LastObject } from './last-object.ts';

const amount = z.number().nonnegative();
const USAGE = z.object({
  inputTokens: amount.catch(0),
  outputTokens: amount.catch(0),
  costUsd: amount.optional().catch(undefined),
});
const FAULT = z.object({
  error: z.enum(['rate_limit', 'overloaded', 'usage_limit', 'auth', 'context']),
  message: z.string().optional().catch(undefined),
  retryAfterSeconds: amount.optional().catch(undefined),
});

export function readCommand(schema: JsonObject, listener: Listener): StreamReader {
  const objects = new LastObject();
  let outcome: TurnOutcome = {};
  let concluded = false;
  return {
    read(line) {
      if (line.trim()) listener.log(brief(line));
      const before = objects.value;
      objects.read(line);
      const last = objects.value;
      if (!last || last === before) return;
      const fault = faultOf(last);
      outcome = { ...(fault ? { fault } : { report: last }), usage: USAGE.safeParse(last.usage).data };
      concluded = Boolean(fault) || looksLikeReport(last, schema);
    },
    concluded: () => concluded,
    outcome: () => outcome,
  };
}

function faultOf(object: JsonObject): AgentFault | undefined {
  const given = 'error' in object ? FAULT.safeParse(object).data : undefined;
  if (!given) return undefined;
  const advice = given.error === 'auth' ? ' Sign in to the service that its command uses.' : '';
  const message = given.message ?? `The agent reported the fault "${given.error}".${advice}`;
  return { kind: given.error, message, retryAfterSeconds: given.retryAfterSeconds };
}

/** Tells a report from a progress line such as `{"status": "working"}`. Validating it is the engine's job. */
function looksLikeReport(object: JsonObject, schema: JsonObject): boolean {
  const properties = isObject(schema.properties) ? schema.properties : {};
  const required: string[] = Array.isArray(schema.required) ? schema.required : [];
  return required.every((key) => {
    const property = isObject(properties[key]) ? properties[key] : {};
    if (Array.isArray(property.enum)) return property.enum.includes(object[key]);
    return key in object || property.type === 'array';
  });
}
