import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Package managers that cannot be asked where they download from. */
const REGISTRIES = [
  '*.yarnpkg.com',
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
export async function registryHosts(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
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
    await npmRegistry(env),
    ...files.filter(existsSync).flatMap((file) => readFileSync(file, 'utf8').match(REGISTRY_SETTING) ?? []),
    ...Object.keys(env).flatMap((name) => (REGISTRY_VARIABLE.test(name) ? env[name]! : [])),
  ];
  const urls = settings.flatMap((setting) => setting.match(/https?:\/\/[^\s,|"']+/g) ?? []);
  const named = urls.filter((url) => URL.canParse(url)).map((url) => new URL(url).hostname);
  return [...new Set([...REGISTRIES, ...named])];
}

/** Asked outside any project, so that it names the one that npm falls back on. Empty where there is no npm. */
const npmRegistry = (env: NodeJS.ProcessEnv): Promise<string> =>
  promisify(execFile)('npm', ['config', 'get', 'registry', '--no-update-notifier'], {
    cwd: '/',
    env,
    timeout: 30_000,
  }).then(
    ({ stdout }) => stdout,
    () => '',
  );
