import { statSync } from 'node:fs';
import { foldersToPin, ordered, type Rule, ruleAbove } from './rules.ts';

// The network and process ids stay the host's: suites reach local databases, and the supervisor ends what it started.
// A user namespace with no capabilities keeps even root from mounting, and from looking into other processes.
const BASE = [
  ['--unshare-user', '--cap-drop', 'ALL', '--ro-bind', '/', '/', '--dev', '/dev'],
  ['--bind', '/proc', '/proc', '--ro-bind', '/proc/sys', '/proc/sys'],
].flat();

/** The arguments that go between `bwrap` and a command. */
export function bubblewrapArguments(rules: Rule[]): string[] {
  const folders = new Map(rules.map(({ path }) => [path, isFolder(path)]));
  const existing = rules.filter(({ path }) => folders.get(path) !== undefined);
  const needed = existing.filter((rule) => !isImplied(rule, ruleAbove(existing, rule.path)));
  const pins = foldersToPin(needed).map((path): Rule => ({ path, access: 'write' }));
  const mounts = ordered([...pins, ...needed]).flatMap(({ path, access, standIn }) => {
    if (access === 'write') return ['--dev-bind-try', standIn ?? path, path];
    if (access === 'read' || standIn) return ['--ro-bind-try', standIn ?? path, path];
    return folders.get(path) ? ['--tmpfs', path] : ['--dev-bind', '/dev/null', path];
  });
  return [...BASE, ...mounts, '--'];
}

/** Each mount costs time. And a file that is only there to be guarded must not come out of a hidden folder. */
function isImplied(rule: Rule, above: Rule | undefined): boolean {
  if (above?.access === 'none') return rule.access !== 'write';
  return !rule.standIn && !above?.standIn && rule.access === (above?.access ?? 'read');
}

function isFolder(path: string): boolean | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory();
  } catch {
    return undefined;
  }
}
