import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Bounds } from '../../containment/index.ts';
import { isWithin, tempFolders } from '../../containment/paths.ts';
import type { Turn } from '../../model/agent.ts';
import { hasShell } from '../../model/roles.ts';

export const quoted = (text: string): string => JSON.stringify(text);
export const overrides = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

/** The arguments that set a turn's sandbox. A writer gets the network, without which a test cannot listen on loopback. */
export function rights(turn: Turn, sandboxed: boolean, bounds: Bounds): string[] {
  // A rule of the user's that allows a command also lets it out of the sandbox.
  if (!hasShell(turn.role)) return ['--sandbox=read-only', '--ignore-rules'];
  if (!sandboxed) return ['--sandbox=danger-full-access'];
  return ['--ignore-rules', ...(usesSandboxMode() ? sandboxMode(bounds) : permissionProfile(bounds))];
}

function permissionProfile({ write, read, none }: Bounds): string[] {
  const entries = Object.entries({ write, read, deny: none }).flatMap(([access, paths]) =>
    paths.map((path) => `${quoted(path)}="${access}"`),
  );
  return overrides([
    'default_permissions="greenlit"',
    `permissions.greenlit={extends=":workspace",network={enabled=true},filesystem={${entries.join(',')}}}`,
  ]);
}

/** This can only open folders. So if the temp folder holds something to guard, the turn's own takes its place. */
function sandboxMode({ write, read, temp }: Bounds): string[] {
  const closed = read.some((path) => tempFolders().some((folder) => isWithin(path, folder)));
  const ownTemp = [
    'sandbox_workspace_write.exclude_slash_tmp=true',
    'sandbox_workspace_write.exclude_tmpdir_env_var=true',
    `shell_environment_policy.set.TMPDIR=${quoted(temp)}`,
  ];
  return [
    '--sandbox=workspace-write',
    ...overrides(['sandbox_workspace_write.network_access=true', ...(closed ? ownTemp : [])]),
    ...write.map((folder) => `--add-dir=${folder}`),
  ];
}

/** Where the user's settings use Codex's older sandbox keys, those outrank any permission profile. */
function usesSandboxMode(): boolean {
  return [process.env.CODEX_HOME ?? join(homedir(), '.codex'), '/etc/codex']
    .map((folder) => join(folder, 'config.toml'))
    .some((file) => existsSync(file) && /^[^#\n]*\bsandbox_(mode|workspace_write)\b/m.test(readFileSync(file, 'utf8')));
}
