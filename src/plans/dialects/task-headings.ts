import { ID, TASK_WORD } from '../fields/depends-on.ts';
import type { Document, Heading } from '../markdown/document.ts';
import { ancestorsOf, splitSections } from '../markdown/sections.ts';
import { type Label, readHeadingTasks } from './heading-tasks.ts';
import { type Reading, some } from './reading.ts';

/** Ids with no number, which count only before a colon or the like. */
const WORDED_ID = String.raw`[A-Z]|[IVX]{2,4}|N\+\d|final`;

/** Matches a heading that starts with one of these words and an id. */
export function headingPattern(words: string): RegExp {
  return new RegExp(
    String.raw`^(?:\[[ x]\]|[^\p{L}]){0,20}(?:${words})[\s#№-]*(${ID}|(?<=[\s#])(?:${WORDED_ID})(?=\s*[:.—–])|[一二三四五六七八九十]+)(?![a-z\d'’]|\p{Ll})[*_\]]*\s*([:：、.)—–-]*)\s*(.*)$`,
    'iu',
  );
}

const TASK_HEADING = headingPattern(TASK_WORD);
/** ralphex's other word for a task. */
const ITERATION_HEADING = headingPattern('iteration');
const PHASE_HEADING = headingPattern('phase');
const SUPERPOWERS = /\bsuperpowers:[a-z]|REQUIRED SUB-SKILL/;
const RALPHEX = /^(?:Validation Commands|Post-Completion|Progress Tracking|Development Approach)\b/i;

/** Plans whose tasks are headings such as `### Task 3: Add the parser`. */
export function readTaskHeadings(document: Document, name: string): Reading | undefined {
  const hasBoxes = document.prose.some(({ ticked }) => ticked !== undefined);
  const tasks = taskLabels(document);
  const labels = tasks.size === 0 && hasBoxes ? labelHeadings(document.headings, ITERATION_HEADING) : tasks;
  if (labels.size === 0) return undefined;
  const isSuperpowers = document.prose.slice(0, 20).some(({ text }) => SUPERPOWERS.test(text));
  const isRalphex = tasks.size === 0 || document.headings.some(({ text }) => RALPHEX.test(text));
  const dialect = isSuperpowers ? 'superpowers' : isRalphex ? 'ralphex' : 'task-headings';
  const reading = readHeadingTasks(dialect, document, labels, name);
  const ids = new Set(reading.tasks.map((task) => task.id));
  return {
    ...reading,
    notes: [...reading.notes, ...hiddenTaskNotes(document, ids), ...emptyPhaseNotes(document, labels)],
  };
}

export function taskLabels(document: Document): Map<Heading, Label> {
  return labelHeadings(document.headings, TASK_HEADING);
}

export function labelHeadings(headings: Heading[], pattern: RegExp): Map<Heading, Label> {
  const found = headings.flatMap((heading) => {
    const [, id, punctuation, title] = pattern.exec(heading.text) ?? [];
    return id === undefined ? [] : { heading, id, title: title || `Task ${id}`, punctuation };
  });
  // Beside "Task 2: Parse", the heading "Task 2 notes" is about that task and not a second one.
  const certain = new Set(found.filter(({ punctuation }) => punctuation).map(({ id }) => id));
  const tasks = found.filter(({ id, punctuation }) => punctuation || !certain.has(id));
  return new Map(tasks.map(({ heading, id, title }) => [heading, { id, title }]));
}

/** A fence left open swallows the tasks after it, which the user must not learn only when the run has ended. */
function hiddenTaskNotes(document: Document, ids: Set<string>): string[] {
  return document.literals.flatMap(({ text, line }) => {
    const hidden = [...text.matchAll(/^#{1,6} (.*)/gm)]
      .flatMap((match) => TASK_HEADING.exec(match[1]!)?.[1] ?? [])
      .filter((id) => /\d/.test(id) && !ids.has(id));
    if (hidden.length === 0) return [];
    return `Task ${some(hidden)}: not read as work, being inside the code or HTML block that starts on line ${line}.`;
  });
}

/** Where tasks stand under phases, a phase without any looks like work, though nobody is asked to do it. */
function emptyPhaseNotes(document: Document, labels: Map<Heading, Label>): string[] {
  const sections = splitSections(document, (heading) => labels.has(heading));
  const holders = new Set(sections.filter(({ heading }) => labels.has(heading!)).flatMap(ancestorsOf));
  const phases = sections.filter(({ heading }) => PHASE_HEADING.test(heading?.text ?? ''));
  const empty = phases.filter((phase) => !holders.has(phase)).map(({ firstLine }) => firstLine);
  if (empty.length === 0 || empty.length === phases.length) return [];
  return [`A phase with no task heading is read as context, not as work: line ${some(empty)}.`];
}
