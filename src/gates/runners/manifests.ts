import { parseJson } from './records.ts';

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** The names that each kind of command goes by, as a package script or a make target, best first. */
export const COMMAND_NAMES = {
  test: ['test', 'test:ci', 'test:run', 'test:unit', 'tests'],
  build: ['build'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'tsc'],
  lint: ['lint:check', 'lint'],
};

export interface PackageManifest {
  scripts?: Record<string, unknown>;
  [key: string]: unknown;
}

export const parsePackage = (text: string): PackageManifest | undefined =>
  parseJson<PackageManifest | null>(text.trimStart()) ?? undefined;

/** The named entries, and all that they lead to. */
function reach(
  entries: Map<string, string>,
  names: string[],
  next: (name: string, text: string) => string[],
): Map<string, string> {
  const reached = new Map<string, string>();
  const queue = [...names];
  for (const name of queue) {
    const text = entries.get(name);
    if (text === undefined || reached.has(name)) continue;
    reached.set(name, text);
    queue.push(...next(name, text));
  }
  return reached;
}

/** The scripts that run when these do: themselves, their hooks, and those that they call by name or pattern. */
export function scriptsRunBy(manifest: PackageManifest, names: string[]): Map<string, string> {
  const scripts = new Map(Object.entries(manifest.scripts ?? {}).map(([name, text]) => [name, String(text)]));
  return reach(scripts, names, (name, text) => {
    const calls = text.match(/\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|node --run|turbo)\b[^&|;]*/g) ?? [];
    const words = calls
      .flatMap((call) => call.match(/[\w:.*-]+/g) ?? [])
      .map((word) => word.replace(/^(npm|pnpm|yarn):/, ''));
    const prefixes = words.filter((word) => /^[^*]+\*/.test(word)).map((word) => word.slice(0, word.indexOf('*')));
    const matched = [...scripts.keys()].filter((other) => prefixes.some((prefix) => other.startsWith(prefix)));
    return [`pre${name}`, `post${name}`, ...words, ...matched];
  });
}

/** The rules that these targets need, the variables that they use, and the directives that bear on every rule. */
export function rulesRunBy(makefile: string, targets: string[]): Map<string, string> {
  const entries = new Map<string, string>();
  let owners: string[] = [];
  for (const line of makefile.replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/)) {
    if (/^\s*(#|$)/.test(line)) continue;
    let text = line.trimEnd();
    if (!line.startsWith('\t')) {
      const variable = /^(?:override\s+)?([\w.-]+)\s*[:?+!]*=/.exec(line)?.[1];
      const rule = /^([^:=#]+)::?(?!=)(.*)/.exec(line);
      owners = variable ? [`$${variable}`] : rule && !line.startsWith('export ') ? rule[1]!.trim().split(/\s+/) : [''];
      text = text.replace(/\s*#.*/, '');
    }
    for (const owner of owners) entries.set(owner, `${entries.get(owner) ?? ''}${text}\n`);
  }
  const global = ['', '$SHELL', '$MAKEFLAGS', '$.SHELLFLAGS', '.IGNORE', '.ONESHELL'];
  return reach(entries, [...targets, ...global], (_, text) => {
    const references = text.match(/^[^\t].*|\$[({]\w+|(\bmake|MAKE[)}]) [^&|;\n]*/gm) ?? [];
    const words = references.flatMap((reference) => reference.replace(/^[^\t:=$]*:/, '').match(/[\w./-]+/g) ?? []);
    return words.flatMap((word) => [word, `$${word}`]);
  });
}
