import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { readSource } from './sources.ts';

/** Cargo gives paths from the root of its own workspace, which is at or above the folder where it was started. */
export function resolveFromCargo(cwd: string, path: string): string {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(resolve(folder, path))) return resolve(folder, path);
  }
  return path;
}

/** Finds the file that defines a test, among the sources that rustc lists beside the test's program. */
export function testLocator(cwd: string, program: string): (names: string[]) => string {
  const listed = /^.*?: (.*)/.exec(readSource(cwd, `${program}.d`))?.[1]?.split(/(?<!\\) /) ?? [];
  const paths = listed
    .filter((path) => path.endsWith('.rs'))
    .map((path) => resolveFromCargo(cwd, path.replaceAll('\\ ', ' ')));
  const root = paths[0] ?? '';
  const sources = paths.map((path) => ({
    path,
    modules:
      path === root
        ? []
        : path
            .slice(dirname(root).length + 1)
            .replace(/(\/mod)?\.rs$/, '')
            .split('/'),
    functions: new Set([...readSource(cwd, path).matchAll(/\bfn\s+(\w+)/g)].map((match) => match[1])),
  }));
  sources.sort((a, b) => b.modules.length - a.modules.length);

  return (names) => {
    const defines = sources.filter(({ functions }) => functions.has(names.at(-1)));
    const holds = ({ modules }: { modules: string[] }): boolean => modules.every((name, at) => name === names[at]);
    // A macro can make the function, and #[path] can move the module.
    const owner = sources.find(holds);
    return (owner && owner.modules.length > 0 ? owner : (defines.find(holds) ?? defines[0]))?.path ?? root;
  };
}
