import { expect, test } from 'vitest';
import { detectCommands } from '../../src/gates/commands.ts';
import { commitFiles } from './runners/project.ts';

const scripts = (all, rest = {}) => ({ 'package.json': JSON.stringify({ scripts: all, ...rest }) });

test.each([
  ['an empty repository', {}, {}],
  ['a manifest that does not parse', { 'package.json': '{' }, {}],
  ["npm's placeholder", scripts({ test: 'echo "Error: no test specified" && exit 1' }), {}],
  [
    'npm scripts',
    scripts({ test: 'jest', build: 'tsc', 'type-check': 'tsc --noEmit', lint: 'eslint .', deploy: 'ship' }),
    { test: 'npm test', build: 'npm run build', typecheck: 'npm run type-check', lint: 'npm run lint' },
  ],
  ['pnpm', { ...scripts({ test: 'vitest' }), 'pnpm-lock.yaml': '' }, { test: 'pnpm test' }],
  ['a declared manager', scripts({ test: 'jest' }, { packageManager: 'yarn@4.1.0' }), { test: 'yarn test' }],
  [
    'a watching test script',
    scripts({ test: 'jest --watch', 'test:ci': 'jest --watchAll=false' }),
    { test: 'npm run test:ci' },
  ],
  ['a build whose hook ships', scripts({ build: 'tsc', postbuild: 'npm run out', out: 'npm publish' }), {}],
  ['a build that watches', scripts({ build: 'tsc -w' }), {}],
  ['a test of deployment code', scripts({ test: 'node --test test/deploy.test.js' }), { test: 'npm test' }],
  [
    'workspaces with no root script',
    { ...scripts({}, { workspaces: ['a'] }), 'a/package.json': '{ "scripts": { "test": "jest" } }' },
    { test: 'npm test --workspaces --if-present' },
  ],
  [
    'make over a default',
    { Makefile: '.PHONY: test\ntest: deps\n\tgo test -race ./...\ndeploy:\n\tkubectl apply -f .\n', 'go.mod': '' },
    { test: 'make test', build: 'go build -o /dev/null ./...', lint: 'go vet ./...' },
  ],
  ['a target that ships', { Makefile: 'build: image\nimage:\n\tdocker push x\n' }, {}],
  ['a variable named like a target', { Makefile: 'test := 1\nbuild = out\n' }, {}],
  [
    'Python',
    { 'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n', 'tests/test_a.py': '' },
    { test: 'python3 -m pytest', lint: 'ruff check .', typecheck: 'mypy .' },
  ],
  ['a stray Python test', { ...scripts({}), 'tools/test_x.py': '' }, {}],
  ['cargo', { 'Cargo.toml': '' }, { test: 'cargo test --workspace', build: 'cargo build --workspace' }],
  ['a Maven wrapper', { 'pom.xml': '', mvnw: '' }, { test: './mvnw -B test' }],
])('%s', async (_, files, commands) => {
  expect(await detectCommands(commitFiles(files))).toEqual(commands);
});
