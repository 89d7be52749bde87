import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import type { NamedTest } from '../../model/reports.ts';
import { isTestFile } from './files.ts';
import { HOOKS_VARIABLE, PRELOAD_FILE, preloadProgram } from './preload.ts';
import type { Checkout, Report } from './runner.ts';
import { RUNNERS } from './table.ts';

export interface Hooks {
  /** What to add to the command's environment. */
  env: Record<string, string>;
  read(): Promise<Report[]>;
}

// A script such as `NODE_OPTIONS=--experimental-vm-modules jest` drops the preload, so this puts it back.
const NODE_SHIM = `
case "$NODE_OPTIONS" in
  *"$${HOOKS_VARIABLE}"*) ;;
  *) export NODE_OPTIONS="--require \\"$${HOOKS_VARIABLE}/${PRELOAD_FILE}\\" $NODE_OPTIONS" ;;
esac`;

// The shim leaves PATH before it calls the program, or a version manager's own shim could call it back for ever.
const shimProgram = (name: string, body: string): string => `#!/bin/sh
rest=":$PATH:" own=":\${0%/*}:"
while case "$rest" in *"$own"*) true ;; *) false ;; esac; do rest="\${rest%%"$own"*}:\${rest#*"$own"}"; done
rest="\${rest#:}"
PATH="\${rest%:}"
if [ -n "$${HOOKS_VARIABLE}" ]; then
${body}
fi
exec ${name} "$@"
`;

/** The files that a run may keep to, when it is certain which ones are meant. */
function onlyFiles({ workspace, paths }: Checkout, only: NamedTest[] = []): string[] | null {
  const files = only.map(({ file }) => posix.normalize(file));
  const certain = files.length > 0 && files.every((file) => isTestFile(file) && paths.includes(file));
  return certain ? files.map((file) => join(workspace, file)) : null;
}

/** Writes the programs through which every known runner reports to files, whatever command starts it. */
export function installHooks(
  scratch: string,
  checkout: Checkout,
  inherited: Record<string, string | undefined>,
  only?: NamedTest[],
): Hooks {
  // Coverage tools leave out whatever is under a folder of this name.
  const folder = join(mkdtempSync(join(realpathSync(scratch), 'hooks-')), 'node_modules', 'hooks');
  const write = (name: string, text: string): void => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  };
  const prepend = (name: string, entry: string, separator = ':'): string =>
    [entry, inherited[name]].filter(Boolean).join(separator);
  const isInstalled = (program: string): boolean =>
    (inherited.PATH ?? '').split(':').some((entry) => existsSync(resolve(checkout.workspace, entry, program)));

  const runners = RUNNERS.filter(({ usedBy }) => !usedBy || checkout.paths.some(usedBy));
  const env: Record<string, string> = {
    [HOOKS_VARIABLE]: folder,
    NODE_OPTIONS: prepend('NODE_OPTIONS', `--require ${JSON.stringify(join(folder, PRELOAD_FILE))}`, ' '),
    PATH: prepend('PATH', join(folder, 'bin')),
  };
  const shims: Record<string, string> = { node: NODE_SHIM };
  for (const runner of runners) {
    for (const [name, text] of Object.entries(runner.files ?? {})) write(name, text);
    if (runner.searchPath) env[runner.searchPath] = prepend(runner.searchPath, folder);
    Object.assign(shims, runner.shims);
  }
  for (const [name, body] of Object.entries(shims))
    if (isInstalled(name)) write(`bin/${name}`, shimProgram(name, body));
  write(PRELOAD_FILE, preloadProgram(runners.flatMap((runner) => runner.preload ?? [])));
  write('only.json', JSON.stringify(onlyFiles(checkout, only)));
  mkdirSync(join(folder, 'reports'));

  async function read(): Promise<Report[]> {
    const reports: Report[] = [];
    for (const name of readdirSync(join(folder, 'reports')).sort()) {
      const runner = runners.find(({ id }) => name.startsWith(`${id}.`));
      if (runner) reports.push(await runner.read(join(folder, 'reports', name), checkout));
    }
    return reports;
  }
  return { env, read };
}
