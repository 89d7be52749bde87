import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { configHome } from './paths.ts';

const IN_HOME = [
  ['.ssh', '.gnupg', '.password-store', '.1password', '.local/share/keyrings'],
  ['.git-credentials', '.git-credential-cache', '.cache/git/credential', '.gcm', '.netrc'],
  ['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.local/share/gem/credentials'],
  ['.docker/config.json', '.kube', '.fly/config.yml', '.terraform.d/credentials.tfrc.json'],
  ['.local/share/com.vercel.cli', 'Library/Application Support/com.vercel.cli'],
].flat();
const IN_CONFIG = ['git/credentials', 'gh', 'hub', 'glab-cli', 'netlify', 'pypoetry/auth.toml', 'containers/auth.json'];
/** The runtime folder holds the sockets of keyrings, of key agents, and of the bus that starts programs for the user. */
const NAMED_BY = ['SSH_AUTH_SOCK', 'XDG_RUNTIME_DIR', 'GH_CONFIG_DIR', 'KUBECONFIG', 'VSCODE_GIT_IPC_HANDLE'];

const PUSH_VARIABLES = [
  /^(SSH_(AUTH_SOCK|AGENT_PID|ASKPASS)|GIT_ASKPASS|VSCODE_GIT_\w+|DBUS_SESSION_BUS_ADDRESS)$/,
  /^(GH|GITHUB|GITLAB|GL|GLAB|GITEA|BITBUCKET|CI_JOB|ACTIONS_ID)_(\w+_)?(TOKEN|PAT|PASSWORD)$/,
  /^(TWINE|PYPI|UV_PUBLISH|POETRY_PYPI|FLIT|HATCH_INDEX|CARGO_REGISTRY|GEM_HOST|NUGET)_\w*(TOKEN|PASSWORD|AUTH|KEY)/,
  /^(DOCKER(HUB)?|VERCEL|NETLIFY|FLY|HEROKU|RAILWAY|FIREBASE|PULUMI|TF)_\w*(TOKEN|PASSWORD|KEY)/,
];
/** One token serves to publish and to install private packages, so set-up commands keep these. */
const NPM_VARIABLES = /^(NPM_(AUTH_)?TOKEN|NODE_AUTH_TOKEN|YARN_NPM_AUTH_TOKEN|npm_config_.*npmjs.*_auth.*)$/i;

const URL_LOGIN = /(?<=\bhttps?:\/\/)[^\s/@]+@/g;
const GIT_SECRET_LINE = /^\s*(extraheader\s*=|helper\s*=.*password).*$/gim;
const NPM_SECRET_LINE = /^\s*\/\/[\w.]*\b(npmjs|yarnpkg)\.\w+\/:_(auth|password).*$/gim;

/** Files, folders and sockets that let their reader push, publish or deploy. Some may not exist. */
export function credentialPaths(): string[] {
  return [
    ...IN_HOME.map((path) => join(homedir(), path)),
    ...IN_CONFIG.map((path) => join(configHome(), path)),
    ...NAMED_BY.flatMap((name) => process.env[name]?.split(':') ?? []).filter((path) => path.startsWith('/')),
  ];
}

/** Changes to the environment that take push credentials out of it. */
export function withoutCredentials(installs: boolean): Record<string, string | undefined> {
  const patterns = installs ? PUSH_VARIABLES : [...PUSH_VARIABLES, NPM_VARIABLES];
  const names = Object.keys(process.env).filter((name) => patterns.some((pattern) => pattern.test(name)));
  return {
    // Yarn will not start if its settings name a variable that is unset.
    ...Object.fromEntries(names.map((name) => [name, NPM_VARIABLES.test(name) ? '' : undefined])),
    // An empty helper clears the list of helpers.
    GIT_CONFIG_PARAMETERS: `${process.env.GIT_CONFIG_PARAMETERS ?? ''} 'credential.helper='`.trim(),
  };
}

export interface CleanedFile {
  path: string;
  /** The file's text without its credentials. */
  text: string;
}

/** Settings that tools need, and that hold a credential too. */
export function cleanedFiles(gitSettings: string[], installs: boolean): CleanedFile[] {
  const npmrc = resolve(process.env.NPM_CONFIG_USERCONFIG ?? join(homedir(), '.npmrc'));
  return [
    ...gitSettings.flatMap((path) => cleaned(path, [URL_LOGIN, GIT_SECRET_LINE])),
    ...(installs ? [] : cleaned(npmrc, [NPM_SECRET_LINE])),
  ];
}

function cleaned(path: string, secrets: RegExp[]): CleanedFile[] {
  if (!existsSync(path) || !statSync(path).isFile()) return [];
  const original = readFileSync(path, 'utf8');
  const text = secrets.reduce((left, secret) => left.replaceAll(secret, ''), original);
  return text === original ? [] : [{ path, text }];
}
