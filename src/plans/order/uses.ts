import type { Edge, Rule } from './graph.ts';
import { showsItsCode } from './kinds.ts';
import { namesMadeBy, namesUsedBy } from './names.ts';

type Makers = Map<string, [first: Edge, latest: Edge]>;

/** A task waits for the first and the latest to make a path, symbol or script that it names. */
export function uses(): Rule {
  const makers: Makers = new Map();
  const weakMakers: Makers = new Map();
  return (vertex) => {
    const sources = showsItsCode(vertex) ? [makers] : [makers, weakMakers];
    const used = vertex.declared ? [] : [...namesUsedBy(vertex)];
    const edges = used.flatMap((key) => sources.flatMap((source) => source.get(key) ?? []));
    for (const { key, reason, weak } of namesMadeBy(vertex)) {
      const edge = { need: vertex, reason };
      const known = weak ? weakMakers : makers;
      known.set(key, [known.get(key)?.[0] ?? edge, edge]);
    }
    return edges;
  };
}
