import { expect, test } from 'vitest';
import { loadConfig, parseProfile } from '../../src/config/index.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';

function load(yaml, files = {}) {
  const root = scratchFolder();
  writeFiles(root, { 'greenlit.yaml': yaml, ...files });
  return loadConfig(root);
}

const BUILT_IN = { claude: { type: 'claude' }, codex: { type: 'codex' } };

test.each([null, '', '# nothing yet\n', '{}', 'limits:\n  # rounds: 2\nroles:\n'])(
  '%j gives the defaults',
  async (yaml) => {
    expect(await load(yaml)).toEqual({
      agents: BUILT_IN,
      roles: {},
      profile: 'default',
      strictness: 'normal',
      gates: {},
      reviewers: {},
      acceptFailures: false,
      sandbox: { enabled: true, writable: [] },
      copy: [],
      prompts: {},
      jobs: 5,
      limits: {
        rounds: 5,
        agentTimeoutMs: 3_600_000,
        idleTimeoutMs: 600_000,
        testTimeoutMs: 1_800_000,
        providerWaitMs: 21_600_000,
        crossTimeoutMs: 120_000,
      },
    });
  },
);

test('reads every key', async () => {
  const yaml = `\uFEFFagents:
  mine: { type: command, command: [node, agent.mjs] }
roles:
  default: mine
  fixer: { agent: claude, model: opus }
  cross-reviewer: none
profile: default
test: npm test
build: make
typecheck: tsc
lint: none
report: out/*.xml
acceptFailures: true
testJobs: 1
setup: npm ci
copy: .env
prompts: { fixer: docs/fixer.md }
jobs: 2
limits: { rounds: 0, agentTimeout: 1h30m, idleTimeout: 90s, testTimeout: 1.5h, budgetUsd: 2.5 }
`;
  expect(await load(yaml.replaceAll('\n', '\r\n'), { 'docs/fixer.md': 'Be brief.\n' })).toEqual({
    agents: { ...BUILT_IN, mine: { type: 'command', command: ['node', 'agent.mjs'] } },
    roles: { default: { agent: 'mine' }, fixer: { agent: 'claude', model: 'opus' }, 'cross-reviewer': 'none' },
    profile: 'default',
    strictness: 'normal',
    gates: {},
    reviewers: {},
    test: 'npm test',
    build: 'make',
    typecheck: 'tsc',
    lint: 'none',
    report: 'out/*.xml',
    acceptFailures: true,
    testJobs: 1,
    sandbox: { enabled: true, writable: [] },
    setup: 'npm ci',
    copy: ['.env'],
    prompts: { fixer: 'Be brief.' },
    jobs: 2,
    limits: {
      rounds: 0,
      agentTimeoutMs: 5_400_000,
      idleTimeoutMs: 90_000,
      testTimeoutMs: 5_400_000,
      providerWaitMs: 21_600_000,
      crossTimeoutMs: 120_000,
      budgetUsd: 2.5,
    },
  });
});

test('reads no-break spaces as spaces', async () => {
  expect(await load('test:\u00A0npm\u00A0test')).toMatchObject({ test: 'npm test' });
});

test('reads JSON', async () => {
  expect(await load(JSON.stringify({ copy: ['a', 'b'] }, null, '\t'))).toMatchObject({ copy: ['a', 'b'] });
});

test.each([
  ['test: x\njbos: 2', 2, /Unknown key "jbos".*Did you mean "jobs"/],
  ['limits:\n  agent_timeout: 2m', 2, /"agent_timeout" under limits.*"agentTimeout"/],
  ['roles:\n  implementor: claude', 2, /Unknown role "implementor".*"implementer"/],
  ['roles:\n  fixer:\n    model: x\n    agnet: claude', 4, /"agnet".*"agent"/],
  ['roles:\n  fixer:\n    model: x', 2, /roles.fixer.agent is missing/],
  ['roles:\n  fixer: cluade', 2, /no agent "cluade".*Did you mean "claude"/],
  ['roles:\n  spec-reviewer: none', 2, /needs its spec-reviewer/],
  ['roles:\n  default: none', 2, /needs its implementer/],
  ['agents:\n  a:\n    type: acp', 3, /cannot be "acp".*claude, codex, command/],
  ['agents:\n  a:\n    type: command', 2, /agents.a.command is missing/],
  ['agents:\n  a:\n    type: command\n    command: node a.mjs', 4, /List the program/],
  ['profile: stern', 1, /cannot be "stern".*default/],
  ['jobs: 0', 1, /jobs cannot be 0.*1 or more/],
  ['limits:\n  testTimeout: 30', 2, /ambiguous.*30s, 30m/],
  ['limits:\n  testTimeout: soon', 2, /like 90s/],
  ['limits:\n  testTimeout: 9999h', 2, /at most/],
  ['\nprompts:\n  fixer: gone.md', 3, /"gone.md" does not exist/],
  ['jobs: 1\njobs: 2', 2, /"jobs" is a duplicate/],
  ['limits:\n\trounds: 1', 2, /not valid YAML/],
  ['jobs: 1\ncopy: *.env', 2, /quotes/],
  ['- jobs', 1, /key: value/],
])('refuses %j', async (yaml, line, words) => {
  const error = await load(yaml).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'bad-config', place: { file: 'greenlit.yaml', line } });
  expect(`${error.message} ${error.hint}`).toMatch(words);
});

test('greenlit.yml is not ignored', async () => {
  await expect(load(null, { 'greenlit.yml': 'jobs: 1' })).rejects.toThrow('read from greenlit.yaml');
});

test('parseProfile', () => {
  expect(parseProfile('default')).toBe('default');
  expect(() => parseProfile('stern')).toThrow('There is no profile "stern".');
});
