/** The text of each manifest and lockfile, by path. */
export type Manifests = ReadonlyMap<string, string>;

export interface Install {
  command: string;
  /** Its `node_modules` folders hold no absolute path, so a copy works in another workspace. */
  portable?: boolean;
  /** Runs the project's own install scripts again, where that is quicker than `command`. */
  regenerate?: string;
}

export const LOCKFILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'uv.lock',
  'poetry.lock',
  'Pipfile.lock',
  'go.sum',
  'Cargo.lock',
  'Gemfile.lock',
  'composer.lock',
  'mix.lock',
];

/** Globs, at any depth, of the files that decide what a set-up installs. */
export const MANIFESTS = [
  ...LOCKFILES,
  'package.json',
  'pnpm-workspace.yaml',
  '.npmrc',
  '.yarnrc.yml',
  'patches/*.patch',
  '*.prisma',
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'Pipfile',
  '*requirements*.txt',
  'requirements/*.txt',
  'go.mod',
  'Cargo.toml',
  'Gemfile',
  'composer.json',
  'mix.exs',
];

const TOOLCHAINS = [node, python, go, cargo];

/** What the project at the repository's root needs. */
export function detectInstalls(manifests: Manifests): Install[] {
  return TOOLCHAINS.flatMap((detect) => detect(manifests) ?? []);
}

function node(manifests: Manifests): Install | undefined {
  const manifest = manifests.get('package.json') ?? '';
  const hasPackages = /"(dependencies|devDependencies|optionalDependencies|workspaces)"\s*:\s*[{[]\s*"/.test(manifest);
  const isPnpmWorkspace = manifests.has('pnpm-workspace.yaml');
  if (!hasPackages && !isPnpmWorkspace) return undefined;
  if (manifests.has('pnpm-lock.yaml') || isPnpmWorkspace) {
    // pnpm hard-links by default (version 9 under clone-or-copy too), and an edit would reach its store.
    const frozen = manifests.has('pnpm-lock.yaml') ? '--frozen-lockfile' : '--no-frozen-lockfile';
    return { command: `pnpm install ${frozen} --package-import-method=copy` };
  }
  if (manifests.get('yarn.lock')?.includes('__metadata:')) return { command: 'yarn install --immutable' };
  if (manifests.has('yarn.lock')) return { command: 'yarn install --frozen-lockfile', portable: true };
  const scope = /"workspaces"\s*:/.test(manifest) ? ' --workspaces --include-workspace-root' : '';
  const regenerate = ['postinstall', 'prepare'].map((name) => `npm run ${name} --if-present${scope}`).join(' && ');
  const locked = manifests.has('package-lock.json') || manifests.has('npm-shrinkwrap.json');
  return { command: `npm ${locked ? 'ci' : 'install'} --include=dev --no-audit --no-fund`, portable: true, regenerate };
}

function python(manifests: Manifests): Install | undefined {
  // By default uv hard-links, and an edit would reach its cache.
  if (manifests.has('uv.lock')) return { command: 'uv sync --frozen --link-mode=copy --compile-bytecode' };
  const lists = [...manifests].filter(
    ([path, text]) =>
      /^((dev|test)[-_])?requirements([-_/](dev|tests?|base))?\.txt$/.test(path) && /^\s*[^#\s]/m.test(text),
  );
  const isPackage =
    manifests.has('setup.py') ||
    /^\[build-system]|^dependencies\s*=\s*\[\s*[^\s\]]/m.test(manifests.get('pyproject.toml') ?? '');
  const wanted = [...lists.map(([path]) => `-r ${path}`), ...(isPackage ? ["-e '.[dev,test,tests]'"] : [])];
  if (wanted.length === 0) return undefined;
  // Many projects list no test runner and count on the one that is installed.
  return {
    command: `python3 -m venv --system-site-packages .venv && .venv/bin/python -m pip install ${wanted.join(' ')}`,
  };
}

function go(manifests: Manifests): Install | undefined {
  return /^require\b/m.test(manifests.get('go.mod') ?? '') ? { command: 'go mod download' } : undefined;
}

function cargo(manifests: Manifests): Install | undefined {
  return /^source = /m.test(manifests.get('Cargo.lock') ?? '') ? { command: 'cargo fetch' } : undefined;
}
