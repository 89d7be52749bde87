import type { Brief } from '../../model/contract.ts';
import { isGenerated } from '../generated.ts';
import { isTestFile } from '../runners/files.ts';
import { findTests } from '../runners/find-tests.ts';
import type { TestResult } from '../suite.ts';
import { quoted } from '../test-names.ts';
import { closeness } from './bounds.ts';
import { type Concern, covers, type Evidence } from './concern.ts';

export const owns = ({ files, outOfScope }: Brief, path: string): boolean =>
  closeness(files, path) > closeness(outOfScope, path);

/** Beside its own files, a coder may change a lockfile, and add tests if its brief has no place for them. */
export function mayChange(brief: Brief, { path, status }: Evidence['files'][number]): boolean {
  const newTest = status === 'added' && isTestFile(path) && !brief.hasTestFile;
  return owns(brief, path) || ((newTest || isGenerated(path)) && closeness(brief.outOfScope, path) === 0);
}

/** No declaration lets these through. */
export function outsideBrief({ terms, files }: Evidence): Concern[] {
  const brief = terms?.brief;
  if (!brief) return [];
  return files
    .filter((file) => !mayChange(brief, file))
    .map(({ path }) => ({ files: [], text: `${path} is outside your brief in the contract. Put it back as it was.` }));
}

function passes(results: TestResult[], name: string): boolean {
  const found = findTests(results, { file: '.', name });
  return found.some(({ status }) => status === 'pass') && found.every(({ status }) => status !== 'fail');
}

export function namedTests({ terms, files, before, after }: Evidence): Concern[] {
  if (!terms || after?.runners.length === 0) return [];
  const { brief, named } = terms;
  const results = after?.tests ?? [];
  // Another coder may have a test of the same name. Some runners give only a folder, or no place at all.
  const own = results.filter(
    ({ file }) => file === '' || (brief && owns(brief, file)) || files.some(({ path }) => covers(file, path)),
  );
  const missing = [
    ...(brief?.tests.filter((name) => !passes(own, name)) ?? []),
    ...named.filter((name) => passes(before?.tests ?? [], name) && !passes(results, name)),
  ];
  if (missing.length === 0) return [];
  return [{ files: [], text: `The contract names these tests, and they do not run and pass: ${quoted(missing)}.` }];
}
