import type { Document, Item } from '../../markdown/document.ts';
import { sectionsOf } from '../../markdown/extents.ts';
import { pathTo, type Section } from '../../markdown/sections.ts';
import { isAside, workRank } from './cues.ts';
import type { Parts } from './headings.ts';

export interface Listed {
  item: Item;
  section: Section;
  /** See `workRank`. */
  rank: number;
}

/** The lists that could be the work: those that are not criteria, risks and the like. */
export function listsOf({ items }: Document, sections: Section[]): Record<'boxes' | 'numbered' | 'bullets', Listed[]> {
  const ranks = new Map(sections.filter((section) => !isAside(section)).map((section) => [section, workRank(section)]));
  const listed = sectionsOf(items, sections).flatMap((section, at) => {
    const rank = ranks.get(section);
    return rank === undefined ? [] : { item: items[at]!, section, rank };
  });
  const outer = listed.filter(({ item }) => !item.parent);
  const numbered = outer.filter(({ item }) => item.number);
  const best = Math.max(...new Set(numbered.map(({ rank }) => rank)));
  return {
    boxes: listed.filter(({ item }) => item.first.ticked !== undefined && !isUnderBox(item)),
    numbered: numbered.filter(({ rank }) => rank === best),
    bullets: outer,
  };
}

/** Beside another form, a checklist is the work if it fills every part, or if its heading says so. */
export function boxesAreWork(boxes: Listed[], parts: Parts, numbered: Listed[]): boolean {
  if (parts.size === 0) return boxes.some(({ rank }) => rank > 0) || numbered[0]?.rank !== 2;
  const homes = boxes.map(({ section }) => pathTo(section).find((above) => parts.has(above)));
  const filled = new Set(homes.filter(Boolean));
  return filled.size === parts.size || boxes.some(({ rank }, at) => rank === 2 && !homes[at]);
}

function isUnderBox({ parent }: Item): boolean {
  return parent !== undefined && (parent.first.ticked !== undefined || isUnderBox(parent));
}
