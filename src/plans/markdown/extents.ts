import type { Document, Item, ProseLine } from './document.ts';
import type { Section } from './sections.ts';

/** What belongs to one list item, without the chosen items inside it. */
export interface Extent {
  section: Section;
  lines: number[];
  prose: ProseLine[];
}

/** A bold line that serves as a heading, or spec-kit's checkpoint. */
const DIVIDER = /^\*\*[^*]+\*\*:?$|^\*\*checkpoint/i;

/** The section of each item. Items are in plan order. */
export function sectionsOf(items: Item[], sections: Section[]): Section[] {
  let at = 0;
  return items.map(({ first }) => {
    while (sections[at]!.lastLine < first.line) at += 1;
    return sections[at]!;
  });
}

/** Details are often not indented, so an item that is not the last of its section also gets the text up to the next. */
export function extentsOf(document: Document, sections: Section[], items: Item[]): Extent[] {
  const homes = sectionsOf(items, sections);
  const proseAt = new Map(document.prose.map((prose) => [prose.line, prose]));
  const owners = new Map<number, Extent>();
  const extents = items.map((item, at) => {
    const extent: Extent = { section: homes[at]!, lines: [], prose: [] };
    const next = homes[at + 1] === extent.section ? items[at + 1] : undefined;
    const limit = (next?.first.line ?? extent.section.lastLine + 1) - 1;
    const ends = (prose?: ProseLine): boolean => {
      if (prose?.starts === 'item')
        return prose.depth === 1 && prose.ticked !== undefined && item.first.ticked !== undefined;
      return prose?.depth === 0 && (!next || DIVIDER.test(prose.text));
    };
    let last = item.lastLine;
    while (!item.parent && last < limit && !ends(proseAt.get(last + 1))) last += 1;
    while (!document.lines[last - 1]!.trim()) last -= 1;
    // An item inside this one comes later, and takes its own lines back.
    for (let line = item.first.line; line <= last; line += 1) owners.set(line, extent);
    return extent;
  });
  for (const [line, extent] of owners) {
    extent.lines.push(line);
    if (proseAt.has(line)) extent.prose.push(proseAt.get(line)!);
  }
  return extents;
}
