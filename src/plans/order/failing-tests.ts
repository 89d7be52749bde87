import type { Vertex } from './graph.ts';
import { isProsePath, sourceFiles, writesOnlyTests, writtenPaths } from './kinds.ts';
import { namesMadeBy, namesUsedBy } from './names.ts';

const SAYS_FAILING = /\bfailing\b|\bred\b|\btests? first\b|\bTDD\b/i;
const LEFT_FAILING =
  /\b(?:expect(?:ed)?\W+(?:\w+ ){0,3}|(?:must|should|will|they|it|to) (?:\w+ )?)\W{0,2}fails?\b|\bfailing tests?\b|\btests? first\b/i;
const ENDS_GREEN = /\bexpect(?:ed)?\W+(?:\w+ ){0,3}pass|\bmake (?:\w+ ){1,2}pass\b|\bimplement(?:ation)?\**$/im;
/** How far on the tasks that make a test pass are looked for. */
const REACH = 30;

/** For each task that only writes failing tests, the later tasks that make them pass. */
export function findPassers(vertices: Vertex[], declared: Map<Vertex, Vertex[]>): Map<Vertex, Vertex[]> {
  const tests = new Set(vertices.filter(writesOnlyTests));
  const passers = new Map<Vertex, Vertex[]>();
  for (const [position, test] of vertices.entries()) {
    if (!tests.has(test)) continue;
    const later = vertices
      .slice(position + 1, position + 1 + REACH)
      .filter((other) => !tests.has(other) && !other.verifiesOnly && !other.manual);
    if (later.length === 0 || !comesFirst(test, later[0]!)) continue;
    const dependents = later.filter((other) => declared.get(other)!.includes(test));
    passers.set(test, test.form === 'heading' ? byName(test, later, dependents) : byPhase(test, later));
  }
  return passers;
}

function comesFirst(test: Vertex, next: Vertex): boolean {
  if (SAYS_FAILING.test(`${test.title} ${test.phase ?? ''}`)) return true;
  if (LEFT_FAILING.test(test.text)) return !ENDS_GREEN.test(test.body);
  const builds = test.phase !== next.phase || sourceFiles(next).some(({ path }) => !isProsePath(path));
  if (test.story !== undefined) return test.story === next.story && builds;
  const subject = test.title.toLowerCase().match(/\w{4,}/g) ?? [];
  return /^implement/i.test(next.title) && subject.some((word) => next.title.toLowerCase().includes(word));
}

/** The rest of its story, or else of the phase in which the work starts. */
function byPhase(test: Vertex, later: Vertex[]): Vertex[] {
  const story = later.filter((other) => other.story !== undefined && other.story === test.story);
  if (story.length > 0) return story;
  if (later[0]!.phase === test.phase) return byName(test, later, []);
  return later.filter(({ phase }) => phase === later[0]!.phase);
}

/** Those that create what the tests name, and the first to expect them to pass. Without either, the first to need them. */
function byName(test: Vertex, later: Vertex[], dependents: Vertex[]): Vertex[] {
  const used = namesUsedBy(test);
  const makers = later.filter(
    (other) =>
      sourceFiles(other).some(({ action }) => action !== 'modify') &&
      namesMadeBy({ ...other, title: '', body: '', prose: [], files: sourceFiles(other) }).some(({ key }) =>
        used.has(key),
      ),
  );
  const paths = writtenPaths(test);
  const runs = (command: string): boolean => paths.some((path) => command.includes(path));
  const prover = later.find(({ commands }) => commands.some(runs));
  const found = [...makers, ...(prover ? [prover] : [])];
  if (found.length > 0) return [...new Set([...found, ...dependents.slice(0, 1)])];
  return dependents.length > 0 ? dependents : [later[0]!];
}
