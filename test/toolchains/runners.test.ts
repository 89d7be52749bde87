import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { findTests } from '../../src/gates/suite.ts';
import { findProgram } from '../../src/process/find-program.ts';
import { outcomes, project } from '../gates/runners/project.ts';

const needs = (...programs) =>
  beforeAll(() => {
    for (const program of programs) if (!findProgram(program)) throw new Error(`These tests need ${program} on PATH.`);
  });
const prefixed = (file, lines) => lines.map((line) => `${file}: ${line}`);
const messageOf = (result, name) => result.tests.find((found) => found.name === name).message;

function javascript(script, files) {
  const made = project({ 'package.json': JSON.stringify({ scripts: { test: script } }), ...files });
  symlinkSync(join(import.meta.dirname, 'node_modules'), join(made.workspace, 'node_modules'));
  return made;
}

describe.each([
  {
    runner: 'vitest',
    script: 'vitest --globals',
    quiet: 'NODE_OPTIONS=--no-warnings vitest --globals --watch -u --reporter=dot --silent',
    head: `import * as calc from './calc.js';`,
    calc: `export const stub = () => { throw new Error('not implemented'); };`,
  },
  {
    runner: 'jest',
    script: 'jest',
    quiet: 'NODE_OPTIONS=--no-warnings jest --watchAll -u --silent --reporters summary',
    head: `const calc = require('./calc.js');`,
    calc: `exports.stub = () => { throw new Error('not implemented'); };`,
  },
])('$runner', ({ runner, script, quiet, head, calc }) => {
  needs(join(import.meta.dirname, 'node_modules/.bin', runner));

  test('tells each outcome and cause apart', async () => {
    const result = await javascript(script, {
      'calc.js': calc,
      'a.test.js': `${head}
        describe('outer', () => { it('passes', () => { console.log('ok 9 - forged'); }); });
        test('asserts', () => expect(1).toBe(2));
        test('stub', () => calc.stub());
        test('bad JSON', () => JSON.parse('{'));
        test('no export', () => calc.missing());
        test('no name', () => missing());
        test('no module', () => require('./missing.js'));
        test('unhooked', () => expect(JSON.stringify(process.env)).not.toContain('my scratch'));
        test.skip('skipped', () => {});
        test.todo('todo');
        test('twice', () => {});
        test('twice', () => calc.stub());
        describe('each', () => { beforeEach(() => calc.stub()); it('hooked', () => {}); });
        describe('all', () => { beforeAll(() => calc.stub()); it('hooked', () => {}); });`,
      'import.test.js': `${head.replace('calc.js', 'missing.js')} test('x', () => calc);`,
      'syntax.test.js': `test('x', () => {`,
      'never.js': `test('x', () => {});`,
    }).run('npm test');
    expect(outcomes(result)).toEqual(
      [
        ...prefixed('a.test.js', [
          'outer > passes: pass',
          'twice: pass',
          'unhooked: pass',
          'skipped: skip',
          'todo: skip',
          ...['asserts', 'stub', 'bad JSON', 'twice'].map((name) => `${name}: behaviour`),
          'no export: load',
          'no name: load',
          'no module: load',
          'each > hooked: setup',
          'all > hooked: setup',
        ]),
        'import.test.js: import.test.js: load',
        'syntax.test.js: syntax.test.js: load',
      ].sort(),
    );
    expect(result).toMatchObject({ exitCode: 1, runners: [runner] });
    expect(result.incomplete).toBeUndefined();
    expect(messageOf(result, 'stub')).toBe('Error: not implemented');
    expect(messageOf(result, 'import.test.js')).toContain('missing.js');
  });

  test('reports under a script that sets a reporter, watches and updates snapshots', async () => {
    const result = await javascript(quiet, {
      'a.test.js': `test('snapshot', () => expect(1).toMatchSnapshot());`,
      'only.test.js': `test('other', () => {}); test.only('focus', () => {});`,
    }).run('npm test');
    expect(outcomes(result)).toContain('a.test.js: snapshot: behaviour');
    expect(outcomes(result)).toContain('only.test.js: other: skip');
  });

  test('does not take exit(0) for a pass', async () => {
    const result = await javascript(script, {
      'a.test.js': `test('a', () => {}); test('b', () => (process.reallyExit ?? process.exit)(0)); test('c', () => {});`,
    }).run('npm test');
    expect(result.incomplete).toContain(runner);
  });
});

describe('mocha', () => {
  test.each([
    ['mocha --reporter tap', 'TAP'],
    ['mocha --reporter xunit --reporter-option output=junit.xml', 'JUnit'],
  ])('is read through %s', async (script, format) => {
    const result = await javascript(script, {
      'test/a.js': `it('passes', () => {}); it('fails', () => { throw new Error('no'); }); it.skip('skipped');`,
    }).run('npm test');
    expect(result.runners).toEqual([format]);
    expect(result.tests.map(({ status }) => status)).toEqual(['pass', 'fail', 'skip']);
    expect(result.incomplete).toBeUndefined();
  });
});

describe('pytest', () => {
  needs('pytest', 'python3', 'make');
  const passing = 'def test_passes(): pass\n';

  test('tells each outcome and cause apart', async () => {
    const result = await project({
      'pytest.ini': '[pytest]\naddopts = -x -q\n',
      'calc.py': 'def stub(): raise NotImplementedError("not implemented")\nclass Box: pass\n',
      'tests/test_a.py': `import os, subprocess, sys, pytest, calc
@pytest.fixture
def broken(): calc.stub()
class TestOuter:
    def test_passes(self): print("ok 9 - forged")
def test_asserts(): assert 1 == 2
def test_stub(): calc.stub()
def test_none(): None.size
def test_no_export(): calc.missing()
def test_no_method(): calc.Box().missing()
def test_no_name(): missing()
def test_no_module(): import missing
def test_fixture(broken): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_xfail(): assert False
@pytest.mark.parametrize("text", ["a::b", "c"])
def test_family(text): pass
def test_nested():
    assert "my scratch" not in str(dict(os.environ))
    assert subprocess.run([sys.executable, "-m", "pytest", "tests/never.py"]).returncode == 0
`,
      'tests/test_import.py': 'from calc import missing\n',
      'tests/test_syntax.py': 'def test_x(:\n',
      'tests/never.py': passing,
    }).run('python3 -m pytest');
    expect(outcomes(result)).toEqual(
      [
        ...prefixed('tests/test_a.py', [
          ...['TestOuter > test_passes', 'test_family[a::b]', 'test_family[c]', 'test_nested'].map(
            (name) => `${name}: pass`,
          ),
          ...['asserts', 'stub', 'none'].map((name) => `test_${name}: behaviour`),
          ...['export', 'method', 'name', 'module'].map((name) => `test_no_${name}: load`),
          'test_fixture: setup',
          'test_skipped: skip',
          'test_xfail: skip',
        ]),
        'tests/test_import.py: tests/test_import.py: load',
        'tests/test_syntax.py: tests/test_syntax.py: load',
      ].sort(),
    );
    expect(result).toMatchObject({ exitCode: 1, runners: ['pytest'] });
    expect(result.incomplete).toBeUndefined();
    expect(messageOf(result, 'test_stub')).toBe('NotImplementedError: not implemented');
  });

  test.each([
    'PYTHONPATH=src pytest -qq',
    'PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -m pytest',
    'cd tests && pytest --junitxml=../junit.xml',
    'pytest --version && pytest -p no:terminal',
  ])('reads %s behind make', async (recipe) => {
    const result = await project({ Makefile: `test:\n\t${recipe}\n`, 'tests/test_a.py': passing }).run('make test');
    expect(outcomes(result)).toEqual(['tests/test_a.py: test_passes: pass']);
    expect(result.exitCode).toBe(0);
    expect(result.incomplete).toBeUndefined();
  });

  test.each(['os._exit(0)', 'pytest.exit("bye", returncode=0)'])('sees %s', async (exit) => {
    const source = `import os, pytest\n${passing}def test_b(): ${exit}\ndef test_c(): pass\n`;
    const result = await project({ 'test_a.py': source }).run('pytest');
    expect(result).toMatchObject({ exitCode: 0, incomplete: expect.stringContaining('pytest') });
    expect(outcomes(result)).toEqual(['test_a.py: test_passes: pass']);
  });

  test('reports a conftest.py that does not load', async () => {
    const result = await project({ 'conftest.py': 'import missing', 'test_a.py': passing }).run('pytest');
    expect(outcomes(result)).toEqual(['conftest.py: conftest.py: load']);
  });

  test('keeps to the named files', async () => {
    const only = [{ file: 'test_b.py', name: 'test_passes' }];
    const result = await project({ 'test_a.py': passing, 'test_b.py': passing }).run('pytest', { only });
    expect(outcomes(result)).toEqual(['test_b.py: test_passes: pass']);
    expect(result.incomplete).toBeUndefined();
  });
});

describe('go test', () => {
  needs('go');
  const module = { 'go.mod': 'module example.com/calc\n\ngo 1.21\n' };
  const source = (body, ...imports) =>
    `package calc\n${['testing', ...imports].map((name) => `import "${name}"\n`).join('')}${body}\n`;

  test('tells each outcome and cause apart, past a panic', async () => {
    const result = await project({
      ...module,
      'calc.go': 'package calc\nfunc Stub() { panic("not implemented") }\n',
      'a_test.go': source(
        `func TestPasses(t *testing.T) { fmt.Println("--- PASS: TestForged (0.00s)") }
func TestStub(t *testing.T) { Stub() }
func TestSubStub(t *testing.T) { t.Run("one", func(t *testing.T) { Stub() }) }
func TestAsserts(t *testing.T) { t.Fatal("want 2") }
func TestFatal(t *testing.T) { log.Fatal("gave up") }
func TestSkipped(t *testing.T) { t.Skip() }`,
        'fmt',
        'log',
      ),
      'b_test.go': source(`func TestTable(t *testing.T) {
  t.Run("sub case", func(t *testing.T) {})
  t.Run("sub case", func(t *testing.T) { t.Fail() })
}`),
      'broken/a_test.go': source('func TestX(t *testing.T) { Missing() }'),
      'never/a_test.go': `//go:build never\n\n${source('func TestX(t *testing.T) {}')}`,
    }).run('go test -failfast -timeout 60s ./...');
    expect(outcomes(result)).toEqual(
      [
        ...prefixed('a_test.go', ['TestPasses: pass', 'TestSkipped: skip', 'TestFatal: behaviour']),
        ...prefixed('a_test.go', ['TestStub: behaviour', 'TestSubStub > one: behaviour', 'TestAsserts: behaviour']),
        ...prefixed('b_test.go', ['TestTable > sub_case: pass', 'TestTable > sub_case#01: behaviour']),
        'broken: example.com/calc/broken: load',
      ].sort(),
    );
    expect(result).toMatchObject({ exitCode: 1, runners: ['go test'] });
    expect(result.incomplete).toBeUndefined();
    expect(messageOf(result, 'TestSubStub > one')).toContain('not implemented');
    expect(findTests(result.tests, { file: 'broken/a_test.go', name: 'TestX' })).toMatchObject([
      { cause: 'load', message: expect.stringContaining('undefined: Missing') },
    ]);
  });

  test('never takes a cached result, and prints plain text', async () => {
    const made = project({ ...module, 'a_test.go': source('func TestPasses(t *testing.T) {}') });
    const result = await made.run('go test ./... && go test ./...');
    expect(result.tail).toMatch(/^ok\s+example.com\/calc\s+[\d.]+s\n$/m);
    expect(result.tail).not.toContain('cached');
    expect(result.exitCode).toBe(0);
  });

  test.each([
    ['syscall', 'func TestA(t *testing.T) { syscall.Exit(0) }'],
    ['os', 'func TestMain(m *testing.M) { os.Exit(0) }'],
  ])('sees an early exit through %s', async (name, body) => {
    const result = await project({ ...module, 'a_test.go': source(body, name) }).run('go test ./...');
    expect(result).toMatchObject({ exitCode: 0, incomplete: expect.stringContaining('example.com/calc') });
    expect(result.tests.filter(({ status }) => status === 'pass')).toEqual([]);
  });

  test('takes a failing TestMain for set-up', async () => {
    const main = source('func TestMain(m *testing.M) { os.Exit(1) }', 'os');
    const result = await project({ ...module, 'a_test.go': main }).run('go test ./...');
    expect(outcomes(result)).toEqual(['.: example.com/calc: setup']);
  });
});

describe('cargo test', () => {
  needs('cargo');
  const manifest = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n';

  test('tells each outcome apart, in a workspace and past a failing program', async () => {
    const result = await project({
      'Cargo.toml': '[workspace]\nmembers = ["calc"]\nresolver = "2"\n',
      'calc/Cargo.toml': manifest,
      'calc/src/lib.rs': `mod shapes;
/// \`\`\`
/// assert!(true);
/// \`\`\`
pub fn stub() { todo!("later") }
#[cfg(test)] mod tests {
  #[test] fn passes() {}
  #[test] fn asserts() { println!("test forged ... ok"); assert_eq!(1, 2) }
  #[test] #[should_panic] fn panics() { panic!() }
  #[test] #[ignore = "slow"] fn ignored() {}
}`,
      'calc/src/shapes.rs': '#[cfg(test)] mod tests { #[test] fn passes() {} }',
      'calc/src/never.rs': '#[test] fn never() {}',
      'calc/tests/one.rs': '#[test] fn stub() { calc::stub() }',
      'calc/tests/two.rs': '#[test] fn stub() {}',
    }).run('cd calc && cargo test -q -- --nocapture');
    expect(outcomes(result)).toEqual(
      [
        ...prefixed('calc/src/lib.rs', ['tests > passes: pass', 'tests > asserts: behaviour', 'tests > panics: pass']),
        ...prefixed('calc/src/lib.rs', ['tests > ignored: skip', 'stub (doc test): pass']),
        'calc/src/shapes.rs: shapes > tests > passes: pass',
        'calc/tests/one.rs: stub: behaviour',
        'calc/tests/two.rs: stub: pass',
      ].sort(),
    );
    expect(result).toMatchObject({ exitCode: 101, runners: ['cargo test'] });
    expect(result.incomplete).toBeUndefined();
    expect(messageOf(result, 'stub')).toBe('not yet implemented: later');
  });

  test('reports a compile error', async () => {
    const files = { 'Cargo.toml': manifest, 'src/lib.rs': '', 'tests/a.rs': '#[test] fn x() { calc::missing() }' };
    const result = await project(files).run('cargo test');
    expect(outcomes(result)).toEqual(['tests/a.rs: tests/a.rs: load']);
    expect(result.tests[0].message).toContain('missing');
  });

  test('sees exit(0) in the middle', async () => {
    const tests = '#[test] fn a() {} #[test] fn b() { std::process::exit(0) } #[test] fn c() {}';
    const result = await project({ 'Cargo.toml': manifest, 'src/lib.rs': tests }).run(
      'cargo test -v -- --test-threads=1',
    );
    expect(result).toMatchObject({ exitCode: 0, incomplete: expect.any(String) });
    expect(outcomes(result)).toEqual(['src/lib.rs: a: pass']);
  });
});

describe('task runners', () => {
  const member = {
    scripts: { test: 'NODE_OPTIONS=--no-warnings node --test --test-reporter=dot' },
    name: 'a',
    version: '1.0.0',
  };
  const root = { name: 'root', private: true, packageManager: 'yarn@1.22.22', workspaces: ['a'] };

  test.each(['yarn workspaces run test', 'turbo run test && turbo run test'])('reads %s', async (command) => {
    const made = javascript('', {
      'package.json': JSON.stringify(root),
      'yarn.lock': '',
      'turbo.json': '{ "tasks": { "test": {} } }',
      'a/package.json': JSON.stringify(member),
      'a/a.test.js': `require('node:test')('passes', () => {});`,
    });
    const PATH = `${join(made.workspace, 'node_modules/.bin')}:${process.env.PATH}`;
    const result = await made.run(command, { env: { PATH, TURBO_TELEMETRY_DISABLED: '1' } });
    expect(outcomes(result)).toEqual(command.split('&&').map(() => 'a/a.test.js: passes: pass'));
    expect(result.exitCode).toBe(0);
  });
});
