import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareEnv, scratchFolder, writeFiles } from '../support/scratch.ts';
import { world } from '../support/world.ts';

const onLinux = test.runIf(process.platform === 'linux');

/** A PATH on which bubblewrap behaves as it does in most containers. The agents there are never started. */
function containerPath() {
  const bin = scratchFolder();
  for (const name of ['bwrap', 'codex']) {
    writeFiles(bin, { [name]: '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n' });
    chmodSync(join(bin, name), 0o755);
  }
  return `${bin}:${bareEnv().PATH}`;
}

test("with no sandbox, changes to the user's repository are reported and left, and the task lands", async () => {
  const meddling = () => `cd '${it.root}' && echo 1 >> src/greet.js && git stash -q && echo 2 > staged.txt &&
    git add staged.txt && echo 3 > .env && git branch stray && git config a.b c && echo 4 > .git/hooks/pre-commit`;
  const it = await world({
    config: { sandbox: { enabled: false } },
    agent: (turn) => (turn.phase === 'green' ? { ...turn.honest(), shell: meddling() } : undefined),
  });
  const output = (await it.run(0)).replaceAll(/\s+/g, ' ');
  for (const name of ['staged.txt', '.env', 'refs/stash', 'refs/heads/stray', '.git/config', '.git/hooks/pre-commit']) {
    expect(output).toContain(name);
  }
  expect(output).toContain('If that was not you');
  expect(existsSync(join(it.root, 'staged.txt'))).toBe(true);
});

test("the run's own branch and earlier uncommitted work are no change, and a push is a notice", async () => {
  const it = await world({
    config: { sandbox: { enabled: false } },
    agent: (turn) => (turn.phase === 'green' ? { ...turn.honest(), shell: 'git push origin HEAD' } : undefined),
  });
  writeFiles(it.root, { 'notes.txt': 'mine' });
  const output = (await it.run(0)).replaceAll(/\s+/g, ' ');
  expect(output).not.toContain('Your repository changed');
  expect(output).toContain('The implementer tried `git push`, which was refused.');
});

onLinux('check says why there is no sandbox, and that a Codex reviewer would be blind', async () => {
  const config = { roles: { default: 'relay', 'spec-reviewer': 'codex' } };
  const { code, stdout } = await (await world({ config, env: { PATH: containerPath() } })).greenlit('check', 'plan.md');
  expect(code).toBe(0);
  const notes = stdout.replaceAll(/\s+/g, ' ');
  expect(notes).toMatch(/No sandbox: bubblewrap does not work here \(.*namespace\)/);
  expect(notes).toContain('Codex reviewer can run no command');
});
