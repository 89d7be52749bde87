import type { Span } from '../../src/model/history.ts';
import { INTEGRATION } from '../../src/model/plan.ts';

/** Each span's lane: the first that is free when it starts. */
export function lanesOf(spans: Span[]): Map<Span, number> {
  const ends: number[] = [];
  const lanes = new Map<Span, number>();
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const free = ends.findIndex((end) => end <= span.from);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = span.to ?? Infinity;
    lanes.set(span, lane);
  }
  return lanes;
}

/**
 * From the span that ends last, back through what each waited for: the latest to end before it, in its own task or, where
 * it starts or merges, in one that it needs. A task that needs none and starts late has waited for whichever made room.
 */
export function criticalPath(spans: Span[], needsOf: (task: string) => string[]): Set<Span> {
  const end = ({ to }: Span): number => to ?? Number.MAX_SAFE_INTEGER;
  const starts = new Map<string, number>();
  for (const { task, from } of spans) starts.set(task, Math.min(from, starts.get(task) ?? from));
  const waitedFor = (later: Span, { task }: Span): boolean => {
    if (task === later.task) return true;
    const needs = needsOf(later.task);
    if (later.from === starts.get(later.task)) return needs.length === 0 || needs.includes(task);
    return (later.task === INTEGRATION || later.gates.some(({ name }) => name === 'merge')) && needs.includes(task);
  };
  const path: Span[] = [];
  for (const span of spans.toSorted((a, b) => end(b) - end(a) || b.from - a.from)) {
    const later = path.at(-1);
    if (!later || (end(span) <= later.from && waitedFor(later, span))) path.push(span);
  }
  return new Set(path);
}
