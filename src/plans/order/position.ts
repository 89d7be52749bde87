import type { Edge, Graph, Rule, Vertex } from './graph.ts';
import { familyOf, isSpeltOut, whyFirst, whyLast, writesOnlyDocs, writesOnlyTests, writtenPaths } from './kinds.ts';

const STAGED = /\b(?:phase|stage|step|wave|milestone|sprint|fase|étape)\b|阶段|フェーズ/i;
const WIDE_PHASE = 32;
const NO_EVIDENCE = 'comes earlier, and nothing shows that it is not needed';

/** A phase starts when all before it has ended. Where a plan marks tasks `[P]`, only neighbours with the mark overlap. */
export function phases(graph: Graph, vertices: Vertex[]): Rule {
  const marks = vertices.some(({ parallel }) => parallel);
  let previous: Vertex | undefined;
  let barrier: Edge[] = [];
  return (vertex) => {
    if (vertex.phase !== previous?.phase) {
      // A heading such as "Backend" may only sort the tasks by topic.
      barrier = graph.toAll('is in an earlier phase', !marks && !STAGED.test(vertex.phase ?? ''));
    } else if (marks && !(vertex.parallel && previous?.parallel)) barrier = graph.toAll('they are not both marked [P]');
    previous = vertex;
    if (vertex.declared) return [];
    const edges = barrier;
    // Two long phases would otherwise be joined by an edge for every pair of their tasks.
    if (barrier.length > WIDE_PHASE) barrier = [{ need: vertex, reason: 'opens its phase' }];
    return edges;
  };
}

/** Set-up and shared types come before what follows; checks, docs and the like after all before them. */
export function firstAndLast(graph: Graph): Rule {
  let foundations: Edge[] = [];
  /** Neighbouring docs tasks wait for the same work, and not for each other. */
  let documented: Edge[] | undefined;
  return (vertex) => {
    const free = vertex.declared ?? vertex.parallel;
    const [first, last] = [whyFirst(vertex), whyLast(vertex)];
    documented = last && writesOnlyDocs(vertex) ? (documented ?? graph.toAll(last)) : undefined;
    const edges = free ? [] : [...(documented ?? (last ? graph.toAll(last) : [])), ...foundations];
    if (first) foundations = [...(free ? foundations : []), { need: vertex, reason: first }];
    return edges;
  };
}

/** Two tasks overlap only on evidence: the later is spelt out, or both only add files to one folder. */
export function queue(graph: Graph): Rule {
  let family: { folder?: string; edges: Edge[] } = { edges: [] };
  let unknown: Edge[] = [];
  return (vertex) => {
    const folder = familyOf(vertex);
    if (folder === undefined || folder !== family.folder) family = { folder, edges: graph.toAll(NO_EVIDENCE, true) };
    const free = vertex.declared ?? vertex.parallel;
    const listsFiles = writtenPaths(vertex).length > 0;
    let edges = unknown;
    if (free) edges = [];
    else if (!listsFiles) edges = graph.toAll('comes earlier, and this task names no file', true);
    else if (!(isSpeltOut(vertex) || writesOnlyDocs(vertex)) || writesOnlyTests(vertex)) edges = family.edges;
    if (!listsFiles && !vertex.verifiesOnly && !vertex.manual) {
      unknown = [...(free ? unknown : []), { need: vertex, reason: 'comes earlier, and names no file', queued: true }];
    }
    return edges;
  };
}
