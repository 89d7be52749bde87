import type { Store } from '../../git/store.ts';
import { isRunnerConfig, isTestFile, isTestSupport } from '../runners/files.ts';
import { splitRustTests } from './rust-tests.ts';

/** `only`: the file is wholly about tests. `inline`: it may hold tests beside code. */
type Holding = 'only' | 'inline';
export type TestHolders = Map<string, Holding>;

const DECLARES_TESTS = /\b(test|it)(\.\w+)*\(|\bdef test/;
const TESTS_AMID_CODE = /import\.meta\.vitest|^\s*>>> /m;

export function holdsTests(path: string): Holding | undefined {
  if (isTestFile(path) || isTestSupport(path) || isRunnerConfig(path)) return 'only';
  return path.endsWith('.rs') ? 'inline' : undefined;
}

/** Those of the paths that hold tests: by their names, or because a runner found tests in them at this commit. */
export async function testHolders(
  store: Store,
  paths: string[],
  found: { commit: string; tests: { file: string }[] },
): Promise<TestHolders> {
  const reported = new Set(found.tests.map(({ file }) => file));
  const holders: TestHolders = new Map();
  for (const path of paths) {
    const byName = holdsTests(path);
    const text = !byName && reported.has(path) ? ((await store.read(found.commit, path)) ?? '') : '';
    if (byName || (DECLARES_TESTS.test(text) && !TESTS_AMID_CODE.test(text))) holders.set(path, byName ?? 'only');
  }
  return holders;
}

/** The code of one commit with the tests of another, as far as these files go. `code` itself when they are the same. */
export async function graftTests(store: Store, code: string, tests: string, holders: TestHolders): Promise<string> {
  const paths = (holding: Holding): string[] => [...holders.keys()].filter((path) => holders.get(path) === holding);
  const spliced = new Map<string, string>();
  for (const path of paths('inline')) {
    const [ours, theirs] = await Promise.all([store.read(code, path), store.read(tests, path)]);
    if (ours === undefined) continue;
    const own = splitRustTests(ours);
    const wanted = splitRustTests(theirs ?? '').tests;
    if (own.tests.trim() !== wanted.trim()) spliced.set(path, `${own.code}\n${wanted}\n`);
  }
  return store.withFiles(await store.overlay(code, tests, paths('only')), spliced);
}
