import type { Document, Heading, ProseLine } from './document.ts';

export interface Section {
  /** Absent for the text before the first heading. */
  heading?: Heading;
  parent?: Section;
  firstLine: number;
  /** The sections below it come after this. */
  lastLine: number;
  /** Without the heading, unless that has a box. */
  prose: ProseLine[];
}

/** Cuts a document at its headings. A unit keeps the deeper headings under it, unless they are units too. */
export function splitSections(document: Document, isUnit: (heading: Heading) => boolean = () => false): Section[] {
  const sections: Section[] = [{ firstLine: 1, lastLine: 0, prose: [] }];
  for (const heading of document.headings) {
    let parent = sections.at(-1);
    const current = parent?.heading;
    if (current && isUnit(current) && !isUnit(heading) && (heading.depth > current.depth || heading.dashed)) continue;
    while (parent && (parent.heading?.depth ?? Infinity) >= heading.depth) parent = parent.parent;
    sections.push({ heading, parent, firstLine: heading.line, lastLine: 0, prose: [] });
  }

  let next = 0;
  for (const [index, section] of sections.entries()) {
    section.lastLine = (sections[index + 1]?.firstLine ?? document.lines.length + 1) - 1;
    for (let line; (line = document.prose[next]) && line.line <= section.lastLine; next += 1) {
      if (line.line !== section.heading?.line || line.ticked !== undefined) section.prose.push(line);
    }
  }
  return sections;
}

/** Outermost first. */
export function ancestorsOf(section: Section): Section[] {
  return section.parent ? [...ancestorsOf(section.parent), section.parent] : [];
}

/** The section and those above it, outermost first. */
export function pathTo(section: Section): Section[] {
  return [...ancestorsOf(section), section];
}
