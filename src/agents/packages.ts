import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findProgram } from '../process/find-program.ts';

const REGISTRIES = [
  'registry.npmjs.tst',
  'registry.yarnpkg.com',
  'repo.yarnpkg.com',
  'pypi.org',
  'files.pythonhosted.org',
  'proxy.golang.org',
  'sum.golang.org',
  'index.crates.io',
  'static.crates.io',
  'crates.io',
  'rubygems.org',
  'index.rubygems.org',
  'repo.maven.apache.org',
  'repo1.maven.org',
];
const REGISTRY_VARIABLE = /^(npm_config_.*registry|yarn_.*registry.*|(pip|uv)_.*index.*|goproxy)$/i;
/** With its indented continuation lines, which is how pip lists several indexes. */
const REGISTRY_SETTING = /^[^#;=\n]*(registry|index[-_]url)\s*=.*(\r?\n[ \t]+\S.*)*/gm;

/** The hosts that a writer installs packages from: the common ones, and those that the user's own settings name. */
export function registryHosts(root: string, env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? homedir();
  const files = [
    join(root, '.npmrc'),
    env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(home, '.npmrc'),
    env.PIP_CONFIG_FILE ?? '',
    join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'pip/pip.conf'),
    join(home, '.pip/pip.conf'),
    join(home, 'Library/Application Support/pip/pip.conf'),
    '/etc/pip.conf',
  ];
  const settings = [
    ...files.filter(existsSync).flatMap((file) => readFileSync(file, 'utf8').match(REGISTRY_SETTING) ?? []),
    ...Object.keys(env).flatMap((name) => (REGISTRY_VARIABLE.test(name) ? env[name]! : [])),
  ];
  const urls = settings.flatMap((setting) => setting.match(/https?:\/\/[^\s,|"']+/g) ?? []);
  const named = urls.filter((url) => URL.canParse(url)).map((url) => new URL(url).hostname);
  return [...new Set([...REGISTRIES, ...named])];
}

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
