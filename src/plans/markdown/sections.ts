import type { Document, Heading, ProseLine } from './document.ts';

export interface Section {
  /** Absent for the text before the first heading. */
  heading?: Heading;
  parent?: Section;
  /** As written, with the heading and without the sections below it. */
  text: string;
  /** Without the heading. */
  prose: ProseLine[];
}

/** Cuts a document at its headings. A unit keeps the deeper headings under it, unless they are units too. */
export function splitSections(document: Document, isUnit: (heading: Heading) => boolean): Section[] {
  const sections: Section[] = [{ text: '', prose: [] }];
  for (const heading of document.headings) {
    let parent = sections.at(-1);
    const current = parent?.heading;
    if (current && isUnit(current) && !isUnit(heading) && (heading.depth > current.depth || heading.dashed)) continue;
    while (parent && (parent.heading?.depth ?? Infinity) >= heading.depth) parent = parent.parent;
    sections.push({ heading, parent, text: '', prose: [] });
  }

  let next = 0;
  for (const [index, section] of sections.entries()) {
    const start = section.heading?.line;
    const end = sections[index + 1]?.heading?.line ?? Infinity;
    const lines = document.lines.slice((start ?? 1) - 1, end - 1);
    section.text = lines.join('\n').trim();
    for (let line; (line = document.prose[next]) && line.line < end; next += 1) {
      if (line.line !== start) section.prose.push(line);
    }
  }
  return sections;
}

/** Outermost first. */
export function ancestorsOf(section: Section): Section[] {
  return section.parent ? [...ancestorsOf(section.parent), section.parent] : [];
}
