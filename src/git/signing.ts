import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GreenlitError } from '../model/errors.ts';
import { readSettings, type Setting } from './git-dir.ts';
import type { Repository } from './repository.ts';

/** Time enough to touch a hardware key. */
const SIGNING_MS = 30_000;
// Nobody may be there to type a passphrase. Without these, gpg and ssh-keygen would find a way to ask for one.
const NO_PROMPTS = { GPG_TTY: '', SSH_ASKPASS_REQUIRE: 'never' };

const signs = (settings: Setting[]): boolean =>
  !/^(false|no|off|0|)$/i.test(new Map(settings).get('commit.gpgsign') ?? '');

/** `commit-tree` with the user's identity and signing settings, writing to `objects`. */
export async function commitTreeAsUser(
  repository: Repository,
  { settings, objects, args, message }: { settings: Setting[]; objects: string; args: string[]; message: string },
): Promise<string> {
  const options = { env: { GIT_OBJECT_DIRECTORY: objects, ...NO_PROMPTS }, input: message };
  if (!signs(settings)) return (await repository.git(['commit-tree', ...args], options)).text;
  try {
    return (await repository.git(['commit-tree', '-S', ...args], { ...options, unattendedMs: SIGNING_MS })).text;
  } catch (cause) {
    const message = `commit.gpgSign is set, and a commit cannot be signed. ${(cause as Error).message}`;
    const hint =
      'A run cannot ask for a passphrase. Check user.signingKey, and unlock the key first: ssh-add for SSH, or one signed commit for GPG.';
    throw new GreenlitError('cannot-sign', message, { hint, cause });
  }
}

/** Signs a commit that is thrown away, so that a locked key is found before any work is paid for. */
export async function requireSigning(repository: Repository): Promise<void> {
  const settings = await readSettings(repository);
  if (!signs(settings)) return;
  const objects = mkdtempSync(join(tmpdir(), 'greenlit-signing-'));
  try {
    await commitTreeAsUser(repository, { settings, objects, args: [repository.emptyTree], message: 'Test\n' });
  } finally {
    rmSync(objects, { recursive: true, force: true });
  }
}
