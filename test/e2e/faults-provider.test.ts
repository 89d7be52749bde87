import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { approval, source, task, world } from '../support/world.ts';

test('a rate limit holds back all of the agent’s turns, and costs no round', async () => {
  let limitedAt;
  let release;
  const limited = new Promise((resolve) => (release = resolve));
  const it = await world({
    plan: task(1) + task(2),
    config: { limits: { rounds: 0 } },
    async agent(turn) {
      turn.at = Date.now();
      if (turn.task === '1' && turn.phase === 'red' && turn.nth === 1) {
        limitedAt = turn.at;
        return { error: 'rate_limit', retryAfterSeconds: 3 };
      }
      if (turn.task === '2' && turn.phase === 'red') await limited;
      if (turn.role === 'spec-reviewer' && turn.nth === 1) return { error: 'overloaded', retryAfterSeconds: 0 };
    },
  });
  const { output, ended } = it.start('run', 'plan.md');
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toContain('is rate-limited. Its turns wait for 3s');
  release();
  expect((await ended).code).toBe(0);
  expect(it.turns({ task: '2', phase: 'green' })[0].at).toBeGreaterThanOrEqual(limitedAt + 3000);
  expect(it.turns({ task: '1', role: 'spec-reviewer' })).toHaveLength(2);
  expect(it.turns({ phase: 'fix' })).toEqual([]);
});

test.each([
  ['a bad login', { error: 'auth', message: 'Run `acme login`.' }, /not signed in\. Run `acme login`/, 1],
  ['a limit that resets too late', { error: 'usage_limit', retryAfterSeconds: 86_400 }, /another 24h/, 1],
  ['a rate limit that never lifts', { error: 'rate_limit', retryAfterSeconds: 0 }, /still after 12 waits/, 13],
])('%s pauses the run, is no approval, and the same command carries on', async (_, fault, reason, tries) => {
  let broken = true;
  const it = await world({ agent: ({ role }) => (broken && role === 'spec-reviewer' ? fault : undefined) });
  expect(await it.run(3)).toMatch(reason);
  expect(it.turns({ role: 'spec-reviewer' }).length).toBeGreaterThanOrEqual(tries);
  expect(it.commits()).toEqual([]);
  broken = false;
  await it.run(0);
  expect(it.turns({ writes: true })).toHaveLength(2);
});

test('a full context goes on in a fresh conversation, on the same work', async () => {
  const it = await world({
    agent(turn) {
      if (turn.phase !== 'green') return;
      if (turn.nth === 1) return { ...turn.honest(source(1, "'half'")), error: 'context' };
      turn.found = turn.read('src/w1.js');
    },
  });
  await it.run(0);
  const [full, fresh] = it.turns({ phase: 'green' });
  expect(fresh.session).not.toBe(full.session);
  expect(fresh.found).toContain('half');
  expect(fresh.prompt).toMatch(/Export `word\(\)`[^]*cut short/);
});

test('a report that only talks about a rate limit is a report', async () => {
  const it = await world({ agent: (turn) => ({ ...turn.honest(), summary: 'Handle "rate_limit" and 401 errors' }) });
  await it.run(0);
  expect(it.turns({ writes: true })).toHaveLength(2);
});

test('an agent that keeps crashing fails its task after three tries, and a rerun pays for no more', async () => {
  const it = await world({ agent: () => ({ shell: 'echo no such model >&2', stdout: '', exitCode: 1 }) });
  expect(await it.run(1)).toMatch(/did not finish in 3 tries[^]*no such model/);
  await it.run(1);
  expect(it.turns()).toHaveLength(3);
});

test('at the budget no turn starts, spend is kept by task and role, and status repeats the flags', async () => {
  const usage = { inputTokens: 10, outputTokens: 1, costUsd: 0.5 };
  const it = await world({ agent: (turn) => ({ ...turn.honest(), usage }) });
  expect(await it.run(3, '--budget', '1')).toContain('The budget of $1 is spent');
  expect(it.turns()).toHaveLength(2);
  expect((await it.greenlit('status')).stdout).toContain('greenlit run plan.md --budget 1');
  await it.run(0, '--budget', '10');
  expect(await it.status()).toMatchObject({
    costUsd: 2.5,
    tasks: [{ costUsd: 2, inputTokens: 40 }],
    byRole: { implementer: { costUsd: 1, outputTokens: 2 }, 'integration-reviewer': { costUsd: 0.5 } },
  });
});

test('an unknown cost is said to be unknown, and a token budget stands in', async () => {
  const it = await world({ agent: (turn) => ({ ...turn.honest(), usage: { inputTokens: 900, outputTokens: 100 } }) });
  expect(await it.run(3, '--budget-tokens', '1000')).toContain('The budget of 1000 tokens is spent');
  expect(it.turns()).toHaveLength(1);
  expect(await it.run(0, '--budget', '5')).toMatch(/reports no cost.*--budget-tokens/);
  expect((await it.status()).costUsd).toBeNull();
});

test('secrets reach no log, prompt, journal or commit message', async () => {
  const secrets = { env: 'env-s3cret-value', file: 'file-s3cret-value', shaped: `ghp_${'a1B2'.repeat(9)}` };
  const leak = Object.values(secrets).join(' ');
  const it = await world({
    env: { SERVICE_TOKEN: secrets.env },
    config: { copy: '.env' },
    agent(turn) {
      if (!turn.writes) return { ...approval('src/w1.js:1'), shell: `echo ${leak}` };
      const reversed = [...leak].reverse().join('');
      const leaking = source(1, `[...'${reversed}'].reverse().join('')`);
      const report = turn.honest(turn.phase === 'green' ? leaking : {});
      return { ...report, commitMessage: `Use ${leak}`, shell: `echo ${leak} >&2` };
    },
  });
  writeFiles(it.root, { '.env': `DB_PASSWORD="${secrets.file}"\n` });
  const output = await it.run(0);

  expect(it.turns({ phase: 'fix' })[0].prompt).toContain('[masked] [masked] [masked]');
  const state = join(it.root, '.git/greenlit');
  const saved = readdirSync(state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  const everything = [
    output,
    it.git('log', 'greenlit/plan'),
    ...it.turns().map(({ prompt }) => prompt),
    ...saved,
  ].join();
  for (const secret of Object.values(secrets)) expect(everything).not.toContain(secret);
});
