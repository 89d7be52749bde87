import type { DraftTask } from '../draft.ts';
import { readDependsOn } from '../fields/depends-on.ts';
import { readNamedFiles } from '../fields/prose-files.ts';
import { needsInPassing } from '../fields/stated-needs.ts';
import { checkTaskCount } from '../limits.ts';
import { allTicked, boxTicks, withOpenBoxes } from '../markdown/boxes.ts';
import type { Document, Item } from '../markdown/document.ts';
import { type Extent, extentsOf } from '../markdown/extents.ts';
import { splitSections } from '../markdown/sections.ts';
import { joinText, shareText } from '../markdown/shared-text.ts';
import type { Label } from './heading-tasks.ts';
import { type Reading, some, titleFrom, uniqueIds } from './reading.ts';

/** A list item that is a task, or a group of tasks. */
export interface Entry {
  item: Item;
  /** Its title is all the words after the id and the markers. */
  label: Label;
  parent?: Entry;
  isGroup?: boolean;
}

const MARKER = /^[\s*_:：.—–-]*(\[[^[\]]{1,40}\](?!\()|\(P\)|`\[\w+\]`)/;
const OPTIONAL = /^\W*optional\s*[:)*]|[([]optional[)\]]/i;

/** Splits `[P] [US1] Add it` into what the markers say and the title. */
export function labelFrom(id: string, words: string, starred = false): Label {
  const markers: string[] = [];
  let rest = words;
  for (let match; (match = MARKER.exec(rest)); rest = rest.slice(match[0].length)) {
    markers.push(match[1]!.replace(/[`()[\]]/g, ''));
  }
  return {
    id,
    title: rest.replace(/^(?:[\s:：—–-]|\*\*|\.\s)+/, '') || `Task ${id}`,
    parallel: markers.includes('P') || /\s[[(]P[\])](?:\s|$)/.test(rest) || undefined,
    story: markers.find((marker) => /^US-?\d/i.test(marker)),
    optional: starred || OPTIONAL.test(words) || undefined,
  };
}

/** Makes a task of each entry that is no group. Entries are in plan order. */
export function readItemTasks(dialect: string, document: Document, entries: Entry[], name: string): Reading {
  const leaves = entries.filter((entry) => !entry.isGroup);
  checkTaskCount(leaves.length, name);
  const { ids, notes } = uniqueIds(entries.map(({ label }) => label.id));
  const sections = splitSections(document);
  const extents = extentsOf(
    document,
    sections,
    entries.map(({ item }) => item),
  );
  const facts = new Map(entries.map((entry, at) => [entry, { id: ids[at]!, members: [] as Entry[], ...extents[at]! }]));

  const outside: (string | undefined)[] = [...document.lines];
  for (const line of extents.flatMap(({ lines }) => lines)) outside[line - 1] = undefined;
  const shared = shareText(
    sections,
    leaves.map((leaf) => facts.get(leaf)!.section),
    outside,
  );
  const opened = withOpenBoxes(document.lines, document.prose);
  const parents = new Set(entries.flatMap(({ parent }) => parent ?? []));
  const parentText = new Map([...parents].map((parent) => [parent, textOf(opened, facts.get(parent)!)]));
  const parentNeeds = new Map(
    [...parents].map((parent) => [parent, readDependsOn(facts.get(parent)!.prose).declared ?? []]),
  );

  const tasks = leaves.map((entry): DraftTask => {
    const { id, lines, prose, section } = facts.get(entry)!;
    const { first } = entry.item;
    const above = parentsOf(entry);
    const groups = above.filter((parent) => parent.isGroup);
    for (const group of groups) facts.get(group)!.members.push(entry);
    const builtOn = above
      .filter((parent) => !parent.isGroup)
      .map((parent) => ({ id: facts.get(parent)!.id, line: first.line }));
    const wrapped = prose.findIndex((line, at) => at > 0 && line.starts);
    const sentences = [{ ...first, text: entry.label.title }, ...(wrapped < 0 ? [] : prose.slice(wrapped))];
    const own = textOf(document.lines, { lines });
    return {
      ...entry.label,
      id,
      title: titleFrom(entry.label.title),
      text: joinText([shared.above(section), ...above.map((parent) => parentText.get(parent)), own]),
      line: first.line,
      done: first.ticked ?? allTicked(prose),
      files: readNamedFiles(sentences),
      form: sentences.length > 1 || own.includes('```') ? 'item' : 'line',
      body: textOf(document.lines, { lines: lines.slice(1) }),
      prose,
      phase: above[0]?.isGroup ? above[0].item.words : shared.phaseOf(section),
      optional: [...above, entry].some(({ label }) => label.optional) || undefined,
      declared: readDependsOn(prose).declared,
      stated: [
        ...builtOn,
        ...groups.flatMap((group) => parentNeeds.get(group)!),
        ...sentences.flatMap(({ text, line }) => needsInPassing(text, line)),
      ],
      groups: groups.map((group) => facts.get(group)!.id),
    };
  });

  const ticks = [...facts].flatMap(([{ isGroup }, { id, members, prose }]) => {
    if (!isGroup) return boxTicks(document, prose, [id]);
    const open = members.filter(({ item }) => !item.first.ticked);
    return boxTicks(
      document,
      prose,
      open.map((member) => facts.get(member)!.id),
      open.map(({ item }) => item.first.text),
    );
  });
  return { dialect, preamble: shared.preamble, tasks, notes: [...notes, ...strayBoxNotes(document, outside)], ticks };
}

/** A box that is left out, as by a fence that was never closed, must not be found only when the run has ended. */
function strayBoxNotes({ items, literals }: Document, outside: (string | undefined)[]): string[] {
  const stray = items
    .map(({ first }) => first)
    .filter(({ ticked, line }) => ticked === false && outside[line - 1] !== undefined);
  const hiding = literals.filter(({ text }) => /^ {0,8}[-*] \[ \]/m.test(text));
  const note = (words: string, places: { line: number }[]): string[] =>
    places.length > 0 ? [`${words} line ${some(places.map(({ line }) => line))}.`] : [];
  return [
    ...note('Open boxes are read as context, not as tasks, on', stray),
    ...note('Boxes are not read as tasks inside the code or HTML block that starts on', hiding),
  ];
}

/** Outermost first. */
function parentsOf({ parent }: Entry): Entry[] {
  return parent ? [...parentsOf(parent), parent] : [];
}

function textOf(source: string[], { lines }: Pick<Extent, 'lines'>): string {
  return lines
    .map((line) => source[line - 1])
    .join('\n')
    .trimEnd();
}

/** The entry of the nearest item that this one is indented under. */
export function holderOf(item: Item, entries: Map<Item, Entry>): Entry | undefined {
  return item.parent && (entries.get(item.parent) ?? holderOf(item.parent, entries));
}
