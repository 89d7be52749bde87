import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchRepository } from '../support/scratch.ts';

const AGENT = join(import.meta.dirname, 'fixtures/agent.mjs');

export const task = (id, needs = 'none') =>
  `### Task ${id}: Note ${id}\n\nFiles: \`note-${id}.md\`\n\nDepends on: ${needs}\n\nWrite the note.\n\n`;

export const config = (...behaviours) =>
  `agents:\n  notes:\n    type: command\n    command: ${JSON.stringify([process.execPath, AGENT, ...behaviours])}\n` +
  'roles:\n  default: notes\ntest: node --test\nlimits:\n  rounds: 1\n';

/** Starts the built command. `output` grows as it prints. */
export function start(args, { cwd, env }) {
  const child = spawn(process.execPath, [process.env.GREENLIT_BIN, ...args], { cwd, env });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** A repository whose plan asks for notes, with an agent that writes them. */
export function project(files = {}) {
  const repository = scratchRepository({
    'package.json': '{ "type": "module" }\n',
    'test/sound.test.js': "import { test } from 'node:test';\ntest('is sound', () => {});\n",
    'plan.md': `# Notes\n\n${task(1)}`,
    'greenlit.yaml': config(),
    ...files,
  });
  const place = { cwd: repository.root, env: repository.env };
  const turnsFile = join(repository.env.HOME, 'turns');
  return {
    ...repository,
    start: (...args) => start(args, place),
    greenlit: (...args) => start(args, place).ended,
    turns: () => (existsSync(turnsFile) ? readFileSync(turnsFile, 'utf8').trim().split('\n') : []),
  };
}

export const PATIENTLY = { timeout: 60_000, interval: 100 };
