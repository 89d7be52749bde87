import { ID } from '../fields/depends-on.ts';
import type { Lookup } from './declared.ts';
import type { Edge, Rule, Vertex } from './graph.ts';

const ITEM = String.raw`(${ID})(?:\s*(?:[–—]|\.\.|through|to)\s*(?:task )?(${ID}))?`;
/** An id with a letter in front, such as `T014` or `B2`, needs no "Task". */
const MENTION = new RegExp(
  String.raw`(?:\btasks? #?|タスク ?|任务 ?|\b(?=[A-Z]{1,4}-?\d))${ITEM}(?:(?:,? and |, | ?[&/+] ?)${ITEM})*`,
  'gi',
);
const EACH_ITEM = new RegExp(ITEM, 'gi');
const NOT_A_NEED = /\b(?:parallel (?:with|to)|independent(?:ly)? of|alongside|unlike|not (?:depend on|need))\b[^.;]*/gi;

/** Of two tasks of which one speaks of the other, the later waits: "reuse Task 2's parser", "Task 9 will call this". */
export function mentions(lookup: Lookup): Rule {
  const announced = new Map<Vertex, Edge[]>();
  return (vertex) => {
    const text = [vertex.title, ...vertex.prose.map((line) => line.text)].join('\n').replace(NOT_A_NEED, '');
    const named = (text.match(MENTION) ?? [])
      .flatMap((mention) => [...mention.replace(/^tasks? /i, '').matchAll(EACH_ITEM)])
      .map(([, id, through]) => lookup({ id: id!, through }))
      .flatMap((found) => (typeof found === 'string' ? [] : found))
      .filter((other) => other !== vertex);
    for (const other of named) {
      if (!announced.has(other)) announced.set(other, []);
      announced.get(other)!.push({ need: vertex, reason: 'that task prepares for it' });
    }
    if (vertex.declared) return [];
    return [...named.map((need) => ({ need, reason: 'its text names that task' })), ...(announced.get(vertex) ?? [])];
  };
}
