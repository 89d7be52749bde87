import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';

const DEPENDENCIES = ['node_modules', '.venv', '*.egg-info', '.pnp.cjs', '.pnp.loader.mjs'];
const YARN_DEPENDENCIES = ['.yarn/cache', '.yarn/unplugged', '.yarn/install-state.gz'];
const CACHES = [
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.tox',
  '.nox',
  '.coverage',
  '.nyc_output',
  '.eslintcache',
  '*.tsbuildinfo',
  '.turbo',
  '.pnpm-store',
  '.gradle',
  '.DS_Store',
];

/** Ignore patterns for what tools make and nobody means to commit. */
export const TOOL_FOLDERS = [...DEPENDENCIES, ...CACHES];

/** Given on the command line, these outrank any `.gitignore`. */
export const EXCLUDE_TOOL_FOLDERS = TOOL_FOLDERS.map((pattern) => `--exclude=${pattern}`);

export function isDependency(path: string): boolean {
  const name = posix.basename(path);
  const matches = (pattern: string): boolean =>
    pattern.startsWith('*') ? name.endsWith(pattern.slice(1)) : name === pattern;
  return DEPENDENCIES.some(matches) || YARN_DEPENDENCIES.includes(path);
}

/** Cargo rebuilds whatever a checkout rewrites, so its output is safe to keep. Elsewhere `target` may be source. */
export function isCargoOutput(root: string, path: string): boolean {
  return posix.basename(path) === 'target' && existsSync(join(root, path, '../Cargo.toml'));
}

/** A virtual environment is known by its marker, whatever its name. */
export function isToolOutput(root: string, folder: string): boolean {
  return isCargoOutput(root, folder) || existsSync(join(root, folder, 'pyvenv.cfg'));
}
