import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findProgram } from '../process/find-program.ts';

/**
 * The download and build caches of the installed package managers, created where missing, because a sandbox can open
 * only a folder that exists. Never their parents: those hold programs, settings and the other workspaces.
 */
export function packageCaches(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? homedir();
  const mac = process.platform === 'darwin';
  const xdg = env.XDG_CACHE_HOME ?? join(home, '.cache');
  const cache = mac ? join(home, 'Library/Caches') : xdg;
  const data = env.XDG_DATA_HOME ?? join(home, mac ? 'Library' : '.local/share');
  const cargo = env.CARGO_HOME ?? join(home, '.cargo');
  const go = join(env.GOPATH?.split(':')[0] || join(home, 'go'), 'pkg');
  const caches: Record<string, string[]> = {
    npm: [env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? join(home, '.npm')],
    pnpm: [join(env.PNPM_HOME ?? join(data, 'pnpm'), 'store'), join(cache, 'pnpm')],
    yarn: [env.YARN_CACHE_FOLDER ?? join(cache, mac ? 'Yarn' : 'yarn'), join(home, '.yarn/berry')],
    python3: [env.PIP_CACHE_DIR ?? join(cache, 'pip')],
    uv: [env.UV_CACHE_DIR ?? join(xdg, 'uv')],
    go: [env.GOCACHE ?? join(cache, 'go-build'), env.GOMODCACHE ?? join(go, 'mod'), join(go, 'sumdb')],
    cargo: [join(cargo, 'registry'), join(cargo, 'git')],
    bun: [env.BUN_INSTALL_CACHE_DIR ?? join(home, '.bun/install/cache')],
    mvn: [join(home, '.m2/repository')],
  };
  return Object.entries(caches)
    .flatMap(([program, folders]) => (findProgram(program) ? folders : []))
    .map((folder) => resolve(home, folder))
    .filter(ensureFolder);
}

/** A cache that cannot be made, as in a read-only home, is the package manager's to complain about. */
function ensureFolder(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    return true;
  } catch {
    return false;
  }
}
