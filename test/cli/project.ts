import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { start } from '../support/command.ts';
import { scratchRepository } from '../support/scratch.ts';

const AGENT = join(import.meta.dirname, 'fixtures/agent.mjs');

export const task = (id, needs = 'none') =>
  `### Task ${id}: Note ${id}\n\nFiles: \`note-${id}.md\`\n\nDepends on: ${needs}\n\nWrite the note.\n\n`;

export const config = (...behaviours) =>
  `agents:\n  notes:\n    type: command\n    command: ${JSON.stringify([process.execPath, AGENT, ...behaviours])}\n` +
  'roles:\n  default: notes\n  cross-reviewer: none\ntest: node --test\nlimits:\n  rounds: 1\n';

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
  const turnsFile = join(repository.scratch, 'turns');
  return {
    ...repository,
    start: (...args) => start(args, place),
    greenlit: (...args) => start(args, place).ended,
    turns: () => (existsSync(turnsFile) ? readFileSync(turnsFile, 'utf8').trim().split('\n') : []),
  };
}

export { PATIENTLY, start } from '../support/command.ts';
