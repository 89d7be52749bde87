import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createAgent } from '../../src/agents/index.ts';
import { contain } from '../containment/contain.ts';

export const SCHEMA = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { status: { enum: ['done', 'blocked'] }, summary: { type: 'string' }, question: { type: 'string' } },
  required: ['status', 'summary'],
};
export const REPORT = { status: 'done', summary: 'Did it' };

/** Agents inherit the engine's environment, so for one test it becomes `env` and nothing else. */
export function useOnlyEnv(env) {
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A function that takes one turn, and returns its outcome with what was logged and remembered on the way. */
export function turnTaker(config, { scratch, root }) {
  let agent;
  return async (overrides = {}) => {
    agent ??= createAgent(config, { containment: await contain({ scratch, root }), root });
    const seen = { log: [], remembered: [] };
    const outcome = await agent.take({
      role: 'implementer',
      task: '1',
      phase: 'green',
      conversation: 'first',
      prompt: '# implementer: green, task 1\nDo it.',
      schema: SCHEMA,
      workspace: root,
      scratch: mkdtempSync(join(scratch, 'turn-')),
      env: {},
      timeoutMs: 120_000,
      idleTimeoutMs: 60_000,
      signal: new AbortController().signal,
      log: (line) => seen.log.push(line),
      remember: (memory) => seen.remembered.push(memory),
      ...overrides,
    });
    return { ...outcome, ...seen };
  };
}
