import { expect, test } from 'vitest';
import { isRunnerConfig, isTestFile, isTestSupport, testSettings } from '../../../src/gates/runners/files.ts';

const KINDS = {
  test: [
    'src/a.spec.tsx',
    'test/a.js',
    'test.js',
    'pkg/test_a.py',
    'a_test.go',
    'tests/a.rs',
    'src/test/java/CalcTest.java',
  ],
  support: [
    'src/__snapshots__/a.test.js.snap',
    'pkg/testdata/a_test.go',
    'test/helpers.js',
    'tests/common/mod.rs',
    'test/fixtures/jest.config.js',
    'tests/data.json',
  ],
  config: [
    'vitest.config.mts',
    'jest.setup.js',
    'vitest.e2e.config.ts',
    'tests/conftest.py',
    '.mocharc.yml',
    '.cargo/config.toml',
    '.npmrc',
  ],
  other: [
    'src/latest.js',
    'src/contest.py',
    'src/fixtures/league.ts',
    'specs/001/plan.md',
    'package.json',
    'src/Contest.java',
  ],
};

test.each(Object.entries(KINDS).flatMap(([kind, paths]) => paths.map((path) => [path, kind])))(
  '%s is %s',
  (path, kind) => {
    expect([isTestFile(path), isTestSupport(path), isRunnerConfig(path)]).toEqual(
      ['test', 'support', 'config'].map((other) => other === kind),
    );
  },
);

const FILES = {
  'package.json':
    '{ "scripts": { "test": "npm run unit", "unit": "jest", "start": "node ." }, "jest": { "a": 1, "b": 2 } }',
  'pyproject.toml': '[project]\ndependencies = [\n  "a",\n]\n[tool.pytest.ini_options]\ntestpaths = [\n  "tests",\n]\n',
  'setup.cfg': '[metadata]\nname = a\n[tool:pytest]\naddopts =\n    -q\n',
  'tox.ini': '[testenv]\ndeps =\n    pytest\ncommands = pytest\n',
  'Cargo.toml': '[package]\nname = "a"\n[lib]\npath = "a.rs"\n[dependencies]\n',
  Makefile: 'FLAGS = -v\n.PHONY: test\ntest: unit\nunit:\n\tgo test $(FLAGS)\ndocs:\n\techo docs\n',
  'vite.config.ts': "export default { plugins: [], test: { include: ['a'], coverage: { all: true } }, base: '/' }",
};
const differs = (path, from, to) => {
  expect(FILES[path]).toContain(from);
  return testSettings(path, FILES[path]) !== testSettings(path, FILES[path].replace(from, to));
};

test.each([
  ['package.json', '"unit": "jest"', '"unit": "true"'],
  ['package.json', '"start"', '"pretest"'],
  ['package.json', '"a": 1', '"a": 3'],
  ['pyproject.toml', '"tests"', '"none"'],
  ['setup.cfg', '-q', '-k nothing'],
  ['tox.ini', 'commands = pytest', 'commands = true'],
  ['Cargo.toml', '[lib]', '[lib]\ntest = false'],
  ['Makefile', '-v', '-run Nothing'],
  ['Makefile', '\tgo test', '\t-go test'],
  ['Makefile', 'docs:', '.IGNORE:\ndocs:'],
  ['vite.config.ts', 'all: true', 'all: false'],
])('%s: %j to %j changes how tests run', (path, from, to) => {
  expect(differs(path, from, to)).toBe(true);
});

test.each([
  ['package.json', '"node ."', '"node server.js", "docs": "typedoc"'],
  ['package.json', '"a": 1, "b": 2 }', '"b": 2, "a": 1 }, "dependencies": { "x": "1" }'],
  ['pyproject.toml', '"a",', '"a",\n  "pytest>=8",'],
  ['pyproject.toml', 'testpaths', '# Why.\ntestpaths'],
  ['setup.cfg', 'name = a', 'name = b'],
  ['Cargo.toml', '[dependencies]', '[dependencies]\nserde = "1"'],
  ['Makefile', 'echo docs', 'echo more'],
  ['Makefile', '.PHONY: test', '.PHONY: test docs'],
  ['vite.config.ts', 'plugins: []', 'plugins: [react()]'],
])('%s: %j to %j does not', (path, from, to) => {
  expect(differs(path, from, to)).toBe(false);
});

test('other files have no settings, and a manifest without any has empty ones', () => {
  expect(testSettings('src/a.js', '')).toBeUndefined();
  expect(testSettings('a/package.json', '{ "name": "a" }')).toBe('');
});
