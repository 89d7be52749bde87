import { type Dirent, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isWithin, realPath } from './paths.ts';
import type { Rule } from './rules.ts';

/** These hold other programs' folders, so each of their entries is judged alone. */
const SHARED = new Set(['.config', '.local']);
/** What suites and installs write besides the package caches. */
const CACHES = /^\.(cache|gradle|ivy2|sbt|nuget|dotnet|gem|bundle|hex|mix|pub-cache|composer|node-gyp|local\/state)$/;
/** Settings and start-up files whose contents a shell, git, an editor or a desktop would run. */
const RUN_LATER = [
  /^\.[^/]*(rc|profile|login|logout|env|aliases|\.conf|\.sh)(\.[\w.]+)?$/,
  /^\.(git|bash|zsh|oh-my-|zprezto|zinit|antigen|fzf|vim|emacs|tmux|vscode|dotfiles|pam_|xsession)[^/]*$/,
  /^\.(nvm|asdf|pyenv|rbenv|rvm|sdkman|volta|rustup|cargo|node_modules|local\/(bin|lib))$/,
  /^\.config\/(git|fish|zsh|bash|nushell|direnv|mise|nvim|tmux|husky|autostart|systemd|environment\.d|Code|pip|uv|go)$/,
];
/** Inside folders that are otherwise open. */
const SETTINGS_WITHIN = [
  ['.claude/settings.json', '.claude/hooks', '.codex/config.toml', '.codex/hooks.json', '.codex/rules'],
  ['.gradle/init.d', '.gradle/init.gradle', '.local/share/applications', '.local/share/systemd'],
].flat();

const runsLater = (name: string): boolean => RUN_LATER.some((pattern) => pattern.test(name));

/**
 * Rules for the home folder. An agent may write hidden entries, where programs keep their logins and state. A suite may
 * write only caches. With a `standIn`, entries that are new go there, so no start-up file can be made in the real one.
 */
export function homeRules(home: string, forAgent: boolean, standIn?: string): Rule[] {
  const programs = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isWithin(folder, home) && folder !== home);
  const opens = (name: string): boolean => CACHES.test(name) || (forAgent && name.startsWith('.') && !runsLater(name));

  function rulesIn(folder: string): Rule[] {
    const entries = entriesOf(join(home, folder));
    if (standIn) mirror(entries, { home, standIn, folder });
    return entries.flatMap((entry): Rule[] => {
      const name = join(folder, entry.name);
      const path = join(home, name);
      if (entry.isDirectory() && SHARED.has(name)) return rulesIn(name);
      if (!entry.isSymbolicLink()) return [{ path, access: opens(name) ? 'write' : 'read' }];
      if (runsLater(name)) return [{ path: realPath(path), access: 'read' }];
      return opens(name) && !SHARED.has(name) ? [{ path: realPath(path), access: 'write' }] : [];
    });
  }

  const guarded = [...SETTINGS_WITHIN.map((name) => join(home, name)), ...programs];
  return [
    standIn ? { path: home, access: 'write', standIn } : { path: home, access: 'read' },
    ...rulesIn(''),
    ...guarded.map((path): Rule => ({ path: realPath(path), access: 'read' })),
  ];
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Gives the stand-in a place for each real entry, and drops settings that an earlier process left for the next. */
function mirror(real: Dirent[], { home, standIn, folder }: { home: string; standIn: string; folder: string }): void {
  const shape = (root: string, entry: Dirent): string =>
    entry.isSymbolicLink() ? `>${readlinkSync(join(root, folder, entry.name))}` : entry.isDirectory() ? '/' : '';
  const missing = new Map(real.map((entry) => [entry.name, shape(home, entry)]));
  mkdirSync(join(standIn, folder), { recursive: true, mode: 0o700 });
  for (const entry of entriesOf(join(standIn, folder))) {
    const wanted = missing.get(entry.name);
    if (wanted === shape(standIn, entry)) missing.delete(entry.name);
    else if (wanted !== undefined || runsLater(join(folder, entry.name))) {
      rmSync(join(standIn, folder, entry.name), { recursive: true, force: true });
    }
  }
  for (const [name, wanted] of missing) {
    const path = join(standIn, folder, name);
    if (wanted === '/') mkdirSync(path, { recursive: true });
    else if (wanted === '') writeFileSync(path, '', { flag: 'wx' });
    else symlinkSync(wanted.slice(1), path);
  }
}
