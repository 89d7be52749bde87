// The demo's stand-in for a model: an agent of type `command` that follows a script.
// As a writer it copies turns/<task>-<phase>/ into its workspace. It makes two mistakes on purpose:
// task 1 reports "done" while its test fails, and task 2 passes its test but loses a cent.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const TASKS = {
  1: {
    module: 'parse-price',
    test: 'reads a price as whole cents',
    commit: 'Read a price as whole cents',
    green: 'Added parsePrice(). All tests pass.',
    fix: 'The tests did not pass: 19.99 * 100 is not a whole number. It is rounded now.',
  },
  2: {
    module: 'split',
    test: 'gives everyone the same share',
    commit: 'Split an amount into even shares',
    green: 'Added split().',
    fix: 'The first people now take the cents that are left over, and a test covers it.',
  },
  3: { module: 'bill', test: 'says who pays what', commit: 'Say who pays what', green: 'Added bill().' },
};

const { GREENLIT_ROLE: role, GREENLIT_TASK: id, GREENLIT_PHASE: phase } = process.env;
const task = TASKS[id];

function write() {
  const files = new URL(`turns/${id}-${phase}`, import.meta.url);
  if (!existsSync(files)) return { status: 'blocked', summary: 'The script has no such turn.' };
  cpSync(files, '.', { recursive: true });
  if (phase !== 'red') return { status: 'done', summary: task[phase], commitMessage: task.commit };
  const tests = [{ file: `test/${task.module}.test.js`, name: task.test }];
  return { status: 'done', summary: 'Added a failing test and a stub.', tests };
}

function review() {
  const criteria = (task ? [task] : Object.values(TASKS))
    .map(({ module, test }) => ({ text: test, status: 'PASS', file: `src/${module}.js` }))
    .filter(({ file }) => existsSync(file))
    .map(({ file, ...criterion }) => ({ ...criterion, evidence: `${file}:1` }));
  const losesCents = role === 'quality-reviewer' && id === '2' && !readFileSync('src/split.js', 'utf8').includes('%');
  if (!losesCents) return { verdict: 'approved', criteria, findings: [] };
  const message = 'split(1000, 3) loses a cent: the shares add up to 999';
  const findings = [{ severity: 'important', message, plane: 'A', evidence: 'src/split.js:2' }];
  return { verdict: 'rejected', criteria, findings };
}

await text(process.stdin);
const report = role === 'implementer' || role === 'fixer' ? write() : review();
console.log(JSON.stringify({ ...report, usage: { inputTokens: 0, outputTokens: 0, costUsd: 0 } }));
