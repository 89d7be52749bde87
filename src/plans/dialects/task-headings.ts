import { parse } from 'node:path';
import type { Draft, DraftTask } from '../draft.ts';
import { ID, readDependsOn } from '../fields/depends-on.ts';
import { readFiles } from '../fields/files.ts';
import { type Document, type Heading, parseDocument } from '../markdown/document.ts';
import { ancestorsOf, type Section, splitSections } from '../markdown/sections.ts';

interface Label {
  id: string;
  title: string;
  /** A colon, a dash or the like follows the id. */
  punctuated: boolean;
}

const TASK_HEADING = new RegExp(
  String.raw`^(?:\[[ x]\]|[^\p{L}])*Task\s*#?(${ID}|[A-Z](?=\s*[:.—–]))(?![\p{L}\d'’])[*_\]]*\s*([:：.)—–-]*)\s*(.*)$`,
  'iu',
);

/** Plans whose tasks are headings such as `### Task 3: Add the parser`. */
export function readTaskHeadings(text: string, name: string): Draft | undefined {
  const document = parseDocument(text);
  const labels = labelHeadings(document.headings);
  if (labels.size === 0) return undefined;

  const sections = splitSections(document, (heading) => labels.has(heading));
  const labelOf = (section: Section): Label | undefined => section.heading && labels.get(section.heading);
  const labelled = sections.filter(labelOf);
  const parents = new Set(labelled.flatMap(ancestorsOf));
  const taskSections = labelled.filter((section) => !parents.has(section) || holdsWork(section));
  const { preamble, phaseText } = shareText(sections, taskSections);

  const notes: string[] = [];
  const tasks = taskSections.map((section): DraftTask => {
    const { id, title } = labelOf(section)!;
    const above = ancestorsOf(section);
    const groups = above.filter((parent) => labelOf(parent) && !holdsWork(parent));
    const files = readFiles(section.prose);
    const { declared, unclearLine } = readDependsOn(section.prose);
    if (unclearLine) notes.push(`Line ${unclearLine} names no task, so Task ${id} waits for all those before it.`);
    const inherited = groups.flatMap((group) => readDependsOn(group.prose).declared ?? []);
    const boxes = section.prose.filter((line) => line.ticked !== undefined);
    return {
      id,
      title,
      text: joinText([...above.flatMap((parent) => phaseText.get(parent) ?? []), section.text]),
      line: section.heading!.line,
      done: boxes.length > 0 && boxes.every((box) => box.ticked),
      files,
      form: 'heading',
      body: section.text.replace(/^.*\n?/, ''),
      prose: section.prose,
      declared: declared && [...inherited, ...declared],
      groups: groups.map((group) => labelOf(group)!.id),
    };
  });

  const title = document.headings.find((heading) => heading.depth === 1 && !labels.has(heading))?.text;
  return {
    dialect: 'task-headings',
    title: title || parse(name).name,
    preamble,
    tasks,
    validation: [],
    notes: [...notes, ...hiddenTaskNotes(document, new Set(tasks.map((task) => task.id)))],
  };
}

function readLabel(heading: string): Label | undefined {
  const [, id, punctuation, title] = TASK_HEADING.exec(heading) ?? [];
  return id === undefined ? undefined : { id, title: title || `Task ${id}`, punctuated: Boolean(punctuation) };
}

function labelHeadings(headings: Heading[]): Map<Heading, Label> {
  const found = headings.flatMap((heading) => {
    const label = readLabel(heading.text);
    return label ? [[heading, label] as const] : [];
  });
  // Beside "Task 2: Parse", the heading "Task 2 notes" is about that task and not a second one.
  const certain = new Set(found.filter(([, label]) => label.punctuated).map(([, label]) => label.id));
  return new Map(found.filter(([, label]) => label.punctuated || !certain.has(label.id)));
}

/** A task heading above other tasks only groups them, unless it has boxes of its own. */
function holdsWork(section: Section): boolean {
  return section.prose.some((line) => line.ticked !== undefined);
}

/** Text outside the tasks goes to the nearest heading that holds only some of them, or else to the preamble. */
function shareText(sections: Section[], tasks: Section[]): { preamble: string; phaseText: Map<Section, string[]> } {
  const taskCounts = new Map<Section, number>();
  for (const parent of tasks.flatMap(ancestorsOf)) taskCounts.set(parent, (taskCounts.get(parent) ?? 0) + 1);
  const phases = [...taskCounts].filter(([, count]) => count < tasks.length);
  const phaseText = new Map(phases.map(([phase]): [Section, string[]] => [phase, []]));
  const preamble: string[] = [];
  const isTask = new Set(tasks);
  for (const section of sections.filter((candidate) => !isTask.has(candidate))) {
    const phase = [...ancestorsOf(section), section].findLast((candidate) => phaseText.has(candidate));
    (phase ? phaseText.get(phase)! : preamble).push(section.text);
  }
  return { preamble: joinText(preamble), phaseText };
}

function joinText(parts: string[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A fence left open swallows the tasks after it, which the user must not learn only when the run has ended. */
function hiddenTaskNotes(document: Document, ids: Set<string>): string[] {
  return document.literals.flatMap(({ text, line }) => {
    const hidden = [...text.matchAll(/^#{1,6} (.*)/gm)]
      .flatMap((match) => readLabel(match[1]!)?.id ?? [])
      .filter((id) => /\d/.test(id) && !ids.has(id));
    if (hidden.length === 0) return [];
    return `Task ${hidden.join(', ')}: not read as work, being inside the code or HTML block that starts on line ${line}.`;
  });
}
