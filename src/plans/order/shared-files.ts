import picomatch from 'picomatch';
import type { Edge, Rule, Vertex } from './graph.ts';
import { writtenPaths } from './kinds.ts';

const GLOB = /[*?{]/;

/** Tasks that write the same file keep their order. A folder or a glob stands for all that it could hold. */
export function sharedFiles(): Rule {
  const lastWriters = new Map<string, Vertex>();
  /** The paths by the place that they name, which for a glob is its fixed folder, and by each folder above that. */
  const at = new Map<string, Set<string>>();
  const below = new Map<string, Set<string>>();
  const file = (index: typeof at, place: string, path: string): unknown =>
    index.set(place, (index.get(place) ?? new Set<string>()).add(path));

  return (vertex) => {
    const paths = writtenPaths(vertex);
    const edges = paths.flatMap((path) => {
      const places = placesOf(path);
      const near = [...places.flatMap((place) => [...(at.get(place) ?? [])]), ...(below.get(places.at(-1)!) ?? [])];
      return near
        .filter((other) => overlap(path, other))
        .map((other): Edge => ({ need: lastWriters.get(other)!, reason: `both write ${narrower(path, other)}` }));
    });
    for (const path of paths) {
      const places = placesOf(path);
      lastWriters.set(path, vertex);
      file(at, places.pop()!, path);
      for (const place of places) file(below, place, path);
    }
    return edges;
  };
}

/** From the root down to the path itself, or to a glob's fixed folder. */
function placesOf(path: string): string[] {
  const places = [''];
  for (const segment of path.split('/').filter((name) => name !== '' && name !== '.')) {
    if (GLOB.test(segment)) break;
    places.push(`${places.at(-1)}/${segment}`);
  }
  return places;
}

/** For two paths of which one's place holds the other's. Only a glob against a file can be told apart. */
function overlap(a: string, b: string): boolean {
  const [glob, plain] = GLOB.test(a) ? [a, b] : [b, a];
  if (!GLOB.test(glob) || GLOB.test(plain) || !/\.\w+$/.test(plain)) return true;
  return picomatch.isMatch(plain, [glob, `${glob}/**`], { dot: true, basename: !glob.includes('/') });
}

const narrower = (a: string, b: string): string => (placesOf(a).length >= placesOf(b).length ? a : b);
