import type { Store } from '../../git/store.ts';
import { isRunnerConfig, isTestFile, isTestSupport } from '../runners/files.ts';
import { splitRustTests } from './rust-tests.ts';

/** `only`: the file is wholly about tests. `inline`: it may hold tests beside code. */
export function holdsTests(path: string): 'only' | 'inline' | undefined {
  if (isTestFile(path) || isTestSupport(path) || isRunnerConfig(path)) return 'only';
  return path.endsWith('.rs') ? 'inline' : undefined;
}

/** The code of one commit with the tests of another, as far as these paths go. `code` itself when they are the same. */
export async function graftTests(store: Store, code: string, tests: string, paths: string[]): Promise<string> {
  const spliced = new Map<string, string>();
  for (const path of paths.filter((each) => holdsTests(each) === 'inline')) {
    const [ours, theirs] = await Promise.all([store.read(code, path), store.read(tests, path)]);
    if (ours === undefined) continue;
    const own = splitRustTests(ours);
    const wanted = splitRustTests(theirs ?? '').tests;
    if (own.tests.trim() !== wanted.trim()) spliced.set(path, `${own.code}\n${wanted}\n`);
  }
  const whole = paths.filter((path) => holdsTests(path) === 'only');
  return store.withFiles(await store.overlay(code, tests, whole), spliced);
}
