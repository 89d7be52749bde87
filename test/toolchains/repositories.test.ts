import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { world } from '../support/world.ts';

async function signingWorld(passphrase, env = {}) {
  const it = await world({ env });
  const key = join(it.scratch, 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-f', key], { env: it.env });
  writeFiles(it.scratch, { signers: `test@example.invalid ${readFileSync(`${key}.pub`, 'utf8')}` });
  it.git('config', 'gpg.format', 'ssh');
  it.git('config', 'gpg.ssh.allowedSignersFile', join(it.scratch, 'signers'));
  it.git('config', 'user.signingKey', key);
  it.git('config', 'commit.gpgSign', 'true');
  return it;
}

test("commits are signed with the user's SSH key", async () => {
  const it = await signingWorld('');
  await it.run(0);
  expect(it.git('log', '-1', '--format=%G?', 'greenlit/plan')).toBe('G');
});

test('a locked key stops the run before any agent, and prompts for nothing', async () => {
  const it = await signingWorld('a passphrase', { SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'yes' });
  expect(await it.run(2)).toMatch(/a commit cannot be signed[^]*ssh-add/);
  expect(it.turns()).toEqual([]);
});

test('a signer that never answers is given up on', async () => {
  const it = await world();
  writeFiles(it.scratch, { signer: '#!/bin/sh\nsleep 1000\n' });
  execFileSync('chmod', ['+x', join(it.scratch, 'signer')]);
  it.git('config', 'gpg.program', join(it.scratch, 'signer'));
  it.git('config', 'commit.gpgSign', 'true');
  expect(await it.run(2)).toContain('it did not end within 30 s');
  expect(it.turns()).toEqual([]);
});

test('LFS files are whole for agents, and land as pointers whose content the user has', async () => {
  let seen;
  const it = await world({
    agent(turn) {
      if (turn.phase !== 'green') return undefined;
      seen = turn.read('old.bin');
      return turn.honest({ 'new.bin': 'new content' });
    },
  });
  it.git('lfs', 'install', '--local');
  it.git('lfs', 'track', '*.bin');
  it.commit({ 'old.bin': 'old content' });
  await it.run(0);
  expect(seen).toBe('old content');
  expect(it.landed('new.bin')).toContain('oid sha256:');
  it.git('merge', '-q', 'greenlit/plan');
  expect(readFileSync(join(it.root, 'new.bin'), 'utf8')).toBe('new content');
});
