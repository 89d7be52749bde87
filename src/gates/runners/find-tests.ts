import { posix } from 'node:path';
import type { NamedTest } from '../../model/reports.ts';
import { NAME_SEPARATOR, type TestResult } from './runner.ts';

/** Go turns spaces into underscores, and each runner joins names in its own way. */
const loosely = (name: string): string =>
  name
    .replace(/\(\)$/, '')
    .replace(/\s[>›»]\s|::|[\s_/.#]/g, ' ')
    .replace(/ +/g, ' ')
    .trim();

const endsWithPath = (path: string, end: string): boolean => path === end || path.endsWith(`/${end}`);

/** The results of the file that is meant. It may be spelt from a package's folder, as an absolute path, or as a folder. */
function inFile(results: TestResult[], file: string): TestResult[] {
  if (file === '.') return results;
  const ways: ((other: string) => boolean)[] = [
    (other) => other === file,
    (other) => other !== '' && (endsWithPath(other, file) || (posix.isAbsolute(file) && endsWithPath(file, other))),
    (other) => other === '' || posix.dirname(other) === file || other === posix.dirname(file),
  ];
  return ways.map((matches) => results.filter((result) => matches(result.file))).find((found) => found.length) ?? [];
}

/** Every unbroken run of a name's parts: the test, a suite that holds it, and its family without the parameters. */
function spellings(name: string): string[] {
  const parts = name.split(NAME_SEPARATOR);
  const runs = parts.flatMap((_, from) => parts.slice(from).map((_, count) => parts.slice(from, from + count + 1)));
  return runs.map((run) => run.join(NAME_SEPARATOR)).flatMap((run) => [run, run.replace(/\[.*\]$|#\d+$/s, '')]);
}

/** `adds %i and %i`, `adds $a` and `adds ${a}` stand for a family of tests. */
function template(name: string): RegExp | undefined {
  const pieces = name.split(/%[sdifjop#]|\$\{[^}]*\}|\$[\w.]+/);
  if (pieces.length === 1 || pieces.join('').trim() === '') return undefined;
  return new RegExp(`(^| )${pieces.map((piece) => piece.replace(/[^\w\s]/g, '\\$&')).join('.+')}$`);
}

/**
 * The results that a writer means by a file and a name. The closest spelling wins. When nothing has the name and the
 * file failed to load, that failure is the answer.
 */
export function findTests(results: TestResult[], named: NamedTest): TestResult[] {
  const file = posix.normalize(named.file.replaceAll('\\', '/').replace(/::.*|(:\d+)+$|\/$/, ''));
  const candidates = inFile(results, file);
  const name = named.name.trim();
  const bare = name.replace(/^\S+\.\w+(::| > )/, '').replace(/^crate::/, '');
  const loose = loosely(bare);
  const family = template(bare);
  const ways: ((result: TestResult) => boolean)[] = [
    (result) => result.name === name,
    (result) => result.name.endsWith(NAME_SEPARATOR + name),
    (result) => spellings(result.name).some((spelling) => loosely(spelling) === loose),
    (result) => /^\S+(::|\.)\S+$/.test(bare) && loose.endsWith(` ${loosely(result.name)}`),
    (result) => family?.test(result.name) ?? false,
  ];
  const found = ways.map((matches) => candidates.filter(matches)).find((matched) => matched.length > 0);
  // Go fails to build a whole package, and names the failure after its folder.
  const isWhole = (result: TestResult): boolean => result.name === result.file || result.file === posix.dirname(file);
  return found ?? candidates.filter((result) => result.status === 'fail' && isWhole(result));
}
