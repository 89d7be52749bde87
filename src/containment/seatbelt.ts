import { foldersToPin, type Rule } from './rules.ts';

const VERDICTS: Record<Rule['access'], (filter: string) => string> = {
  write: (filter) => `(allow file-read* file-write* network-outbound ${filter})`,
  read: (filter) => `(deny file-write* ${filter})`,
  none: (filter) => `(deny file-read-data file-write* network-outbound ${filter})`,
};

/** The arguments that go between `sandbox-exec` and a command. In a profile the last matching line holds. */
export function seatbeltArguments(rules: Rule[]): string[] {
  const profile = [
    '(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))',
    ...rules.map(({ path, access }) => VERDICTS[access](`(subpath ${JSON.stringify(path)})`)),
    ...foldersToPin(rules).map((path) => `(deny file-write-unlink (literal ${JSON.stringify(path)}))`),
  ];
  return ['-p', profile.join('\n')];
}
