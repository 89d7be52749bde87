import { pathTo, type Section } from './sections.ts';

export interface SharedText {
  preamble: string;
  /** What a task in this section gets besides its own text. */
  above(section: Section | undefined): string;
  /** The outermost heading above it that holds only some of the tasks. */
  phaseOf(section: Section | undefined): string | undefined;
}

/**
 * Text outside the tasks goes to the nearest heading that holds only some of them, or else to the preamble.
 * `holders` has, for each task, the section that it is in. `lines` lacks those that belong to a task.
 */
export function shareText(
  sections: Section[],
  holders: (Section | undefined)[],
  lines: (string | undefined)[],
): SharedText {
  const counts = new Map<Section, number>();
  for (const section of holders.flatMap((holder) => (holder ? pathTo(holder) : []))) {
    counts.set(section, (counts.get(section) ?? 0) + 1);
  }
  const phases = new Map([...counts].filter(([, count]) => count < holders.length).map(([phase]) => [phase, '']));
  const phasesOver = (section?: Section): Section[] => (section ? pathTo(section).filter((s) => phases.has(s)) : []);

  let preamble = '';
  for (const section of sections) {
    const text = textOf(lines, section.firstLine, section.lastLine);
    const phase = phasesOver(section).at(-1);
    if (phase) phases.set(phase, joinText([phases.get(phase), text]));
    else preamble = joinText([preamble, text]);
  }
  return {
    preamble,
    above: (section) => joinText(phasesOver(section).map((phase) => phases.get(phase))),
    phaseOf: (section) => phasesOver(section)[0]?.heading?.text,
  };
}

export function textOf(lines: (string | undefined)[], firstLine: number, lastLine: number): string {
  const kept = lines.slice(firstLine - 1, lastLine).filter((line) => line !== undefined);
  return kept.join('\n').trim();
}

/** Adds strings up, which unlike `join` does not copy a phase's text for each of its tasks. */
export function joinText(parts: (string | undefined)[]): string {
  return parts.reduce<string>((text, part) => (text && part ? `${text}\n\n${part}` : text || part || ''), '');
}
