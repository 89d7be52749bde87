import type { DraftTask } from '../draft.ts';
import { readDependsOn } from '../fields/depends-on.ts';
import { readFiles } from '../fields/files.ts';
import { readNamedFiles } from '../fields/prose-files.ts';
import { checkTaskCount } from '../limits.ts';
import { allTicked, boxTicks, withOpenBoxes } from '../markdown/boxes.ts';
import type { Document, Heading, ProseLine } from '../markdown/document.ts';
import { ancestorsOf, type Section, splitSections } from '../markdown/sections.ts';
import { joinText, shareText, textOf } from '../markdown/shared-text.ts';
import type { Reading } from './reading.ts';

export type Label = Pick<DraftTask, 'id' | 'title' | 'parallel' | 'story' | 'optional'>;

/** Makes a task of each labelled heading and the text under it. */
export function readHeadingTasks(
  dialect: string,
  document: Document,
  labels: Map<Heading, Label>,
  name: string,
): Reading {
  const sections = splitSections(document, (heading) => labels.has(heading));
  const labelOf = (section: Section): Label | undefined => section.heading && labels.get(section.heading);
  const labelled = sections.filter(labelOf);
  const parents = new Set(labelled.flatMap(ancestorsOf));
  const groups = new Set(labelled.filter((section) => parents.has(section) && !holdsWork(section)));
  const taskSections = labelled.filter((section) => !groups.has(section));
  checkTaskCount(taskSections.length, name);

  const groupProse = [...groups].flatMap((group) => group.prose);
  const outside: (string | undefined)[] = withOpenBoxes(document.lines, groupProse);
  for (const { firstLine, lastLine } of taskSections) outside.fill(undefined, firstLine - 1, lastLine);
  const shared = shareText(
    sections,
    taskSections.map(({ parent }) => parent),
    outside,
  );
  const parentTasks = taskSections.filter((section) => parents.has(section));
  const opened = withOpenBoxes(
    document.lines,
    parentTasks.flatMap((section) => section.prose),
  );
  const parentText = new Map(parentTasks.map((task) => [task, textOf(opened, task.firstLine, task.lastLine)]));
  const groupNeeds = new Map([...groups].map((group) => [group, readDependsOn(group.prose).declared ?? []]));
  const members = new Map([...groups].map((group): [Section, string[]] => [group, []]));

  const notes: string[] = [];
  const tasks = taskSections.map((section): DraftTask => {
    const { prose, firstLine: line, lastLine } = section;
    const label = labelOf(section)!;
    const above = ancestorsOf(section);
    const holders = above.filter((parent) => groups.has(parent));
    for (const holder of holders) members.get(holder)!.push(label.id);
    const { declared, unclearLine } = readDependsOn(prose);
    if (unclearLine)
      notes.push(`Line ${unclearLine} names no task, so Task ${label.id} waits for all those before it.`);
    const inherited = holders.flatMap((group) => groupNeeds.get(group)!);
    const titleLine: ProseLine = { text: label.title, line, depth: 0, starts: 'heading' };
    const own = textOf(document.lines, line, lastLine);
    return {
      ...label,
      text: joinText([shared.above(section.parent), ...above.map((parent) => parentText.get(parent)), own]),
      line,
      done: (prose[0]?.line === line && prose[0].ticked) || allTicked(prose),
      // Where the dialect has a `Files:` block, a path in the prose is only mentioned.
      files:
        dialect === 'freeform' || dialect === 'spec-kit' ? readNamedFiles([titleLine, ...prose]) : readFiles(prose),
      form: 'heading',
      body: textOf(document.lines, line + 1, lastLine),
      prose,
      phase: shared.phaseOf(section.parent),
      declared: declared && [...inherited, ...declared],
      groups: holders.map((group) => labelOf(group)!.id),
    };
  });
  const ticks = labelled.flatMap((section) =>
    boxTicks(document, section.prose, members.get(section) ?? [labelOf(section)!.id]),
  );
  return { dialect, preamble: shared.preamble, tasks, notes, ticks };
}

/** A task heading above other tasks only groups them, unless it has boxes under it. */
function holdsWork(section: Section): boolean {
  return section.prose.some(({ ticked, starts }) => ticked !== undefined && starts === 'item');
}
