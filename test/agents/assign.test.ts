import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assignmentFor, assignRoles } from '../../src/agents/index.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { useOnlyEnv } from './turns.ts';

const agents = {
  claude: { type: 'claude' },
  codex: { type: 'codex', model: 'usual' },
  mine: { type: 'command', command: ['./bin/mine'] },
};

function assign(programs, roles = {}, agent) {
  const root = scratchFolder();
  for (const name of programs) {
    writeFiles(root, { [`bin/${name}`]: `#!/bin/sh\n: > '${root}/ran'\n` });
    chmodSync(join(root, 'bin', name), 0o755);
  }
  useOnlyEnv({ PATH: join(root, 'bin') });
  const config = assignRoles({ agents, roles, profile: 'default', reviewers: {} }, { root, agent });
  expect(existsSync(join(root, 'ran'))).toBe(false);
  return config;
}

test.each([
  [['codex', 'claude'], {}, undefined, { agent: 'claude' }],
  [['codex'], {}, undefined, { agent: 'codex' }],
  [['claude', 'mine'], { default: { agent: 'mine' } }, undefined, { agent: 'mine' }],
  [['codex'], { default: { agent: 'claude', model: 'big' } }, 'codex', { agent: 'codex' }],
  [['codex'], { default: { agent: 'codex', model: 'big' } }, 'codex', { agent: 'codex', model: 'big' }],
  [['codex'], { 'cross-reviewer': 'none', planner: { agent: 'claude' } }, undefined, { agent: 'codex' }],
])('with %j installed, roles %j and --agent %s, the default is %j', (programs, roles, agent, expected) => {
  expect(assign(programs, roles, agent).roles.default).toEqual(expected);
});

test.each([
  [[], {}, undefined, 'no-agent', 'No coding agent'],
  [['claude'], { fixer: { agent: 'codex' } }, undefined, 'no-agent', '"codex" was not found'],
  [['claude'], {}, 'constructor', 'bad-config', 'no agent named "constructor"'],
  [['claude'], { planner: { agent: 'cluade' } }, undefined, 'bad-config', 'no agent named "cluade"'],
  [['claude'], { 'spec-reviewer': 'none' }, undefined, 'bad-config', 'spec-reviewer is set to none'],
])('with %j installed, roles %j and --agent %s, the error is %s', (programs, roles, agent, code, message) => {
  expect(() => assign(programs, roles, agent)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(message) }),
  );
});

test("the fixer follows the implementer, and a role with no model takes its agent's", () => {
  const roles = { default: { agent: 'codex' }, implementer: { agent: 'claude', model: 'big' } };
  expect(assignmentFor({ agents, roles }, 'fixer')).toEqual({ agent: 'claude', model: 'big' });
  expect(assignmentFor({ agents, roles }, 'spec-reviewer')).toEqual({ agent: 'codex', model: 'usual' });
});
