// A scripted agent with no memory: what it does follows from its role, its task and the files that it finds.
import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { GREENLIT_ROLE: role, GREENLIT_TASK: task, GREENLIT_PHASE: phase, CHAOS_LEDGER: ledger } = process.env;
const source = `src/part${task}.js`;
const DRAFT = '// draft\n';
/** How the first GREEN turn of these tasks gets itself sent back. */
const FLAWS = { 1: 'spec-reviewer', 2: 'tests', 3: 'quality-reviewer', 5: 'spec-reviewer', 7: 'tests' };

async function write() {
  const flaw = phase === 'green' ? FLAWS[task] : undefined;
  const [file, name] = [`test/part${task}.test.js`, `gives ${task}`];
  mkdirSync('src', { recursive: true });
  writeFileSync(source, 'export const part = (');
  await sleep(100);
  const value = phase === 'red' || flaw === 'tests' ? 0 : task;
  writeFileSync(source, `export const part = () => ${value};\n${flaw ? DRAFT : ''}`);
  if (phase !== 'red') return { status: 'done', summary: `Add part ${task}` };
  writeFileSync(
    file,
    `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { part } from '../${source}';\n` +
      `test('${name}', () => assert.strictEqual(part(), ${task}));\n`,
  );
  return { status: 'done', summary: `Test part ${task}`, tests: [{ file, name }] };
}

function review(text) {
  const finding = { severity: 'important', message: 'This is a draft.', plane: 'A', evidence: `${source}:2` };
  if (FLAWS[task] === role && text.includes(DRAFT)) return { verdict: 'rejected', findings: [finding] };
  return { verdict: 'approved', criteria: [{ text: 'meets the task', status: 'PASS', evidence: 'package.json:1' }] };
}

// Like a dev server that an agent starts and forgets.
spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref();
const tree = () => execFileSync('git', ['rev-parse', 'HEAD^{tree}'], { encoding: 'utf8' });
const subject = phase ?? (task ? readFileSync(source, 'utf8') : tree());
const report = phase ? await write() : review(subject);
writeSync(1, `${JSON.stringify({ ...report, usage: { inputTokens: 100, outputTokens: 10, costUsd: 0.25 } })}\n`);
appendFileSync(ledger, `${JSON.stringify([role, task, subject])}\n`);
// Real agents linger too, and a kill in this gap is the one that could cost a turn twice.
await sleep(60);
