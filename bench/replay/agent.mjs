// The scripted agent: `agent.mjs <commit> <notes file>`. It writes the commit, and approves as a reviewer.
import { existsSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { git } from './git.mjs';
import { green, red } from './writer.mjs';

const [commit, notes] = process.argv.slice(2);
const phase = process.env.GREENLIT_PHASE;
const prompt = await text(process.stdin);

function approve() {
  const [path] = git('.', 'grep', '-Ilz', '.').split('\0');
  return { verdict: 'approved', criteria: [{ text: 'Does the task', status: 'PASS', evidence: `${path}:1` }] };
}

function write() {
  const done = { status: 'done', summary: 'Replay the commit' };
  if (phase === 'green') return { ...done, ...green(commit) };
  if (existsSync(notes)) return { status: 'blocked', summary: 'The script has nothing else to try.' };
  const { route, report } = red(commit, /^The suite runs with: (.*)/m.exec(prompt)?.[1] ?? 'true');
  writeFileSync(notes, route);
  return { ...done, ...report };
}

console.log(JSON.stringify(phase ? write() : approve()));
