import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { readJUnit } from './junit.ts';
import { readLines } from './records.ts';
import { type Checkout, NAME_SEPARATOR, type Report } from './runner.ts';
import { TapReader } from './tap.ts';

const AT_ROOT = ['{junit,TEST-,test-results,test-report}*.xml', 'test-results/**/*.xml', 'reports/junit*.xml'];
const BESIDE_MANIFEST = [
  { manifest: /(^|\/)pom\.xml$/, globs: ['target/surefire-reports/TEST-*.xml', 'target/failsafe-reports/TEST-*.xml'] },
  { manifest: /(^|\/)build\.gradle(\.kts)?$/, globs: ['build/test-results/**/*.xml'] },
  { manifest: /^Cargo\.toml$/, globs: ['target/nextest/*/junit.xml'] },
];

function walk(folder: string, depth: number): string[] {
  if (!existsSync(folder)) return [];
  if (!statSync(folder).isDirectory()) return [folder];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return [path];
    return entry.isDirectory() && depth > 1 && !['node_modules', '.git'].includes(entry.name)
      ? walk(path, depth - 1)
      : [];
  });
}

function expand(folder: string, pattern: string): string[] {
  const { base, glob } = picomatch.scan(pattern);
  const root = resolve(folder, base);
  if (!glob) return walk(root, 1);
  const matches = picomatch(glob, { dot: true });
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  return walk(root, depth).filter((path) => matches(path.slice(root.length + 1)));
}

function findReportFiles({ workspace, paths }: Checkout, pattern?: string): string[] {
  if (pattern) return expand(workspace, pattern);
  const beside = BESIDE_MANIFEST.flatMap(({ manifest, globs }) =>
    paths
      .filter((path) => manifest.test(path))
      .flatMap((path) => globs.flatMap((glob) => expand(join(workspace, posix.dirname(path)), glob))),
  );
  return [...AT_ROOT.flatMap((glob) => expand(workspace, glob)), ...beside];
}

async function readReportFile(path: string, checkout: Checkout): Promise<Report | undefined> {
  if (path.endsWith('.xml')) return readJUnit(path, checkout.paths);
  const tap = new TapReader();
  await readLines(path, (line) => tap.read(line));
  return tap.report();
}

/** Whether a report only repeats what a hook reported, as when pytest also writes JUnit. */
function repeats(known: Report[]): (report: Report) => boolean {
  const lastWord = (name: string): string =>
    name
      .split(NAME_SEPARATOR)
      .at(-1)!
      .split(/[\s/:]/)
      .at(-1)!;
  const words = new Set(known.flatMap(({ tests }) => tests.map(({ name }) => lastWord(name))));
  return ({ tests }) => tests.filter(({ name }) => words.has(lastWord(name))).length > tests.length / 2;
}

/** Call it before the command. What it returns reads the JUnit and TAP files written since, and no stale one. */
export function watchReportFiles(checkout: Checkout, pattern?: string): (known: Report[]) => Promise<Report[]> {
  const version = (path: string): string => `${path} ${statSync(path).ctimeMs}`;
  const stale = new Set(findReportFiles(checkout, pattern).map(version));
  return async (known) => {
    const reports: Report[] = [];
    for (const path of findReportFiles(checkout, pattern).sort()) {
      const report = stale.has(version(path)) ? undefined : await readReportFile(path, checkout);
      if (report) reports.push(report);
    }
    if (known.length === 0) return reports;
    const isRepeat = repeats(known);
    return reports.filter((report) => report.tests.length > 0 && !isRepeat(report));
  };
}
