import type { CommitFiles } from '../git/commit-files.ts';
import { COMMAND_NAMES, MAKEFILES, parsePackage, rulesRunBy, scriptsRunBy } from './runners/manifests.ts';

export interface Commands {
  test?: string;
  build?: string;
  typecheck?: string;
  lint?: string;
  /** More checks, by the name of their gate. */
  others?: Record<string, string>;
}

const KINDS = ['test', 'build', 'typecheck', 'lint'] as const;

const PLACEHOLDER = /no tests? specified/i;
const NEVER_ENDS =
  /--watch(All)?(?![\w=-])|--watch(All)?=true|\b(tsc|rollup|webpack|mocha|babel)\b[^&|;\n]* -w\b|\b(nodemon|ptw|watchexec)\b|\b(vitest|cargo)[ -]watch\b/;
const SHIPS =
  /(?<![\w./-])(deploy|publish|semantic-release|release-it|gh-pages)(?![\w./-])|\b(docker|git) push\b|--push\b|\btwine upload\b|\b(kubectl|terraform) apply\b/;

/** The first command of each kind that exists and, with all that it calls, neither waits for ever nor ships anything. */
function pick(runBy: (name: string) => Map<string, string>, command: (name: string) => string): Commands {
  const commands: Commands = {};
  for (const kind of KINDS) {
    const name = COMMAND_NAMES[kind].find((candidate) => {
      const parts = runBy(candidate);
      const text = [...parts.values()].join('\n');
      return parts.get(candidate)?.trim() && ![PLACEHOLDER, NEVER_ENDS, SHIPS].some((unfit) => unfit.test(text));
    });
    if (name) commands[kind] = command(name);
  }
  return commands;
}

async function fromPackage(files: CommitFiles): Promise<Commands> {
  const manifest = files.paths.includes('package.json') && parsePackage((await files.read('package.json')) ?? '');
  if (!manifest) return {};
  const lockfiles = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };
  const manager =
    /^(npm|pnpm|yarn|bun)@/.exec(String(manifest.packageManager))?.[1] ??
    Object.entries(lockfiles).find(([, lockfile]) => files.paths.includes(lockfile))?.[0] ??
    'npm';
  const commands = pick(
    (name) => scriptsRunBy(manifest, [name]),
    // `bun test` is bun's own runner, not the script.
    (name) => (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`),
  );
  if (commands.test) return commands;
  if (files.paths.includes('pnpm-workspace.yaml') && (await membersHaveTests(files)))
    commands.test = 'pnpm -r --no-bail test';
  else if (manager === 'npm' && manifest.workspaces && (await membersHaveTests(files))) {
    commands.test = 'npm test --workspaces --if-present';
  }
  return commands;
}

/** Whether packages below the root have test scripts, all of them fit to run. */
async function membersHaveTests(files: CommitFiles): Promise<boolean> {
  let found = false;
  for (const path of files.paths.filter((other) => other.endsWith('/package.json'))) {
    const manifest = parsePackage((await files.read(path)) ?? '');
    if (!manifest?.scripts?.test) continue;
    if (pick((name) => scriptsRunBy(manifest, [name]), String).test !== 'test') return false;
    found = true;
  }
  return found;
}

async function fromMakefile(files: CommitFiles): Promise<Commands> {
  const path = MAKEFILES.find((name) => files.paths.includes(name));
  const text = (path && (await files.read(path))) ?? '';
  return pick(
    (name) => rulesRunBy(text, [name]),
    (name) => `make ${name}`,
  );
}

async function fromPython(files: CommitFiles): Promise<Commands> {
  const has = (pattern: RegExp): boolean => files.paths.some((path) => pattern.test(path));
  const manifests = files.paths.filter((path) =>
    /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|requirements[^/]*\.txt)$/.test(path),
  );
  const text = (await Promise.all(manifests.map((path) => files.read(path)))).join('\n');
  // A stray Python test in a project of another language is not its suite.
  const isPython = manifests.length > 0 || !has(/^(go\.mod|Cargo\.toml|package\.json|pom\.xml)$/);
  const hasTests = isPython && has(/(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/);
  const commands: Commands = {};
  // Unlike the `pytest` program, this form finds modules at the root of a project that is not installed.
  if (hasTests || has(/^\.?pytest\.(ini|toml)$/) || /\bpytest\b/.test(text)) commands.test = 'python3 -m pytest';
  if (has(/^\.?mypy\.ini$/) || /^\[(tool\.)?mypy\]/m.test(text)) commands.typecheck = 'mypy .';
  if (has(/^\.?ruff\.toml$/) || /^\[tool\.ruff\b/m.test(text)) commands.lint = 'ruff check .';
  return commands;
}

/** Tools whose commands follow from a file at the root. The first of a row's files that exists decides. */
const BY_MARKER: Record<string, Commands>[] = [
  { 'go.mod': { test: 'go test ./...', build: 'go build -o /dev/null ./...', lint: 'go vet ./...' } },
  { 'Cargo.toml': { test: 'cargo test --workspace', build: 'cargo build --workspace' } },
  {
    mvnw: { test: './mvnw -B test' },
    gradlew: { test: './gradlew cleanTest test --no-daemon' },
    'pom.xml': { test: 'mvn -B test' },
    'build.gradle': { test: 'gradle cleanTest test --no-daemon' },
    'build.gradle.kts': { test: 'gradle cleanTest test --no-daemon' },
  },
  { 'mix.exs': { test: 'mix test' } },
  { '.rspec': { test: 'bundle exec rspec' } },
  { 'phpunit.xml': { test: 'vendor/bin/phpunit' }, 'phpunit.xml.dist': { test: 'vendor/bin/phpunit' } },
  { 'Package.swift': { test: 'swift test', build: 'swift build' } },
  { 'deno.json': { test: 'deno test' }, 'deno.jsonc': { test: 'deno test' } },
];

/** The project's own commands, from the files of one commit. What the project wrote down beats a tool's default. */
export async function detectCommands(files: CommitFiles): Promise<Commands> {
  const defaults = BY_MARKER.map((row) => Object.entries(row).find(([marker]) => files.paths.includes(marker))?.[1]);
  const [scripts, targets, python] = await Promise.all([fromPackage(files), fromMakefile(files), fromPython(files)]);
  return [scripts, targets, ...defaults, python].reduce<Commands>((chosen, next) => ({ ...next, ...chosen }), {});
}
