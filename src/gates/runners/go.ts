import { posix } from 'node:path';
import { GO_WRAPPER } from './go-wrapper.ts';
import { HOOKS_VARIABLE } from './preload.ts';
import { endedEarly, readJsonLines } from './records.ts';
import { type Checkout, NAME_SEPARATOR, type Report, type Runner, type TestResult } from './runner.ts';
import { readSource } from './sources.ts';

interface GoRecord {
  package?: string;
  test?: string;
  status?: TestResult['status'];
  output?: string;
  /** The package failed outside any test, though it compiled. */
  built?: boolean;
  cutShort?: string;
  end?: boolean;
}

const shim = `if [ "$1" = test ]; then
  case " $* " in *" -c "*|*" -n "*|*" -list"*|*" -h "*) ;; *)
    hooks="$${HOOKS_VARIABLE}"
    unset ${HOOKS_VARIABLE}
    exec '${process.execPath.replaceAll("'", `'\\''`)}' "$hooks/go-test.cjs" "$@"
  esac
fi`;

/** The file that defines each test, under `<import path> <test>`, and each package's folder under its import path. */
function locateTests({ workspace, paths }: Checkout): Map<string, string> {
  const modules = paths
    .filter((path) => posix.basename(path) === 'go.mod')
    .map((path) => ({
      root: path.slice(0, -'go.mod'.length),
      name: /^module\s+"?([^\s"]+)/m.exec(readSource(workspace, path))?.[1] ?? '',
    }))
    .sort((a, b) => b.root.length - a.root.length);
  const places = new Map<string, string>();
  for (const path of paths.filter((other) => other.endsWith('.go'))) {
    const owner = modules.find(({ root }) => path.startsWith(root));
    if (!owner) continue;
    const id = posix.join(owner.name, posix.dirname(path.slice(owner.root.length)));
    places.set(id, posix.dirname(path));
    if (!path.endsWith('_test.go')) continue;
    for (const [, test] of readSource(workspace, path).matchAll(/^func ((?:Test|Example|Fuzz)[^\s(]*)\s*\(/gm)) {
      places.set(`${id} ${test}`, path);
      // `go test a_test.go` gives its package this name.
      places.set(`command-line-arguments ${test}`, path);
    }
  }
  return places;
}

const failureText = (output = ''): string => output.replace(/^\s*--- FAIL.*\n|\ngoroutine \d+ [^]*/gm, '').trim();

async function read(path: string, checkout: Checkout): Promise<Report> {
  const records = await readJsonLines<GoRecord>(path);
  const places = locateTests(checkout);
  // Whether each test that has subtests has one that failed.
  const parents = new Map<string, boolean>();
  for (const { package: id, test = '', status } of records) {
    for (const slash of test.matchAll(/\//g)) {
      const parent = `${id} ${test.slice(0, slash.index)}`;
      parents.set(parent, parents.get(parent) || status === 'fail');
    }
  }

  const tests: TestResult[] = [];
  for (const { package: id = '', test, status, output, built } of records) {
    if (!status) continue;
    const message = failureText(output);
    if (!test) {
      tests.push({ file: places.get(id) ?? '', name: id, status, message, cause: built ? 'setup' : 'load' });
      continue;
    }
    const childFailed = parents.get(`${id} ${test}`);
    if (childFailed !== undefined && (childFailed || status !== 'fail')) {
      // A subtest's panic is printed under its parent.
      const child = tests.findLast((other) => other.status === 'fail');
      if (childFailed && child && !child.message) child.message = message;
      continue;
    }
    const names = test.split('/');
    const file = places.get(`${id} ${names[0]}`) ?? places.get(id) ?? '';
    const failure = status === 'fail' && { message, cause: 'behaviour' as const };
    tests.push({ file, name: names.join(NAME_SEPARATOR), status, ...failure });
  }
  const cutShort = records.some(({ end }) => end) ? records.flatMap((record) => record.cutShort ?? []) : ['go test'];
  const incomplete = cutShort.length > 0 ? endedEarly(cutShort.join(', ')) : undefined;
  return { runner: 'go test', tests, incomplete };
}

export const go: Runner = {
  id: 'go',
  usedBy: (path) => path.endsWith('.go'),
  files: { 'go-test.cjs': GO_WRAPPER },
  shims: { go: shim },
  read,
};
