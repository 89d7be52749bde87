import { cpSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bindGit } from '../git/run-git.ts';

/** Built chunks lie in one folder, directly under the package's root. */
const BUNDLED = join(fileURLToPath(import.meta.url), '../../demo');

const SETTINGS = { 'user.name': 'greenlit demo', 'user.email': 'demo@example.invalid', 'commit.gpgSign': 'false' };

/** A copy of the bundled project with one commit, and a place beside it for its workspaces. */
export async function createDemoRepository(scripted: boolean): Promise<{ root: string; cacheFolder: string }> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'greenlit-demo-')));
  const root = join(folder, 'split-the-bill');
  cpSync(join(BUNDLED, 'project'), root, { recursive: true });
  if (scripted) {
    const command = JSON.stringify([process.execPath, join(BUNDLED, 'scripted-agent.mjs')]);
    const config = `agents:\n  scripted:\n    type: command\n    command: ${command}\nroles:\n  default: scripted\n`;
    writeFileSync(join(root, 'greenlit.yaml'), config);
  }

  const git = bindGit({ cwd: root });
  await git(['init', '--quiet', '--initial-branch=main']);
  for (const setting of Object.entries(SETTINGS)) await git(['config', ...setting]);
  // Forced, because the user's own ignore rules may name a file such as plan.md.
  await git(['add', '--all', '--force']);
  await git(['commit', '--quiet', '--message=Start the project']);
  return { root, cacheFolder: join(folder, 'cache') };
}
