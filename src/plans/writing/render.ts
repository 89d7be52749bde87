import { stripVTControlCharacters } from 'node:util';
import { type Claim, type DraftedPlan, type DraftedTask, OPEN_ASSUMPTION } from '../../model/drafting.ts';
import type { Answer } from '../../model/work.ts';

export interface PlanContent {
  goal: string;
  draft: DraftedPlan;
  /** What the researcher found. Writers cannot look it up again. */
  research: Claim[];
  answers: Answer[];
}

const WIDTH = 100;
const HOW_TO_SETTLE =
  'A task with an open assumption waits for your answer when the plan runs. To settle one here, correct the task and delete the block.';

/** A plan in the task-headings dialect. Only fenced text is never structure, so all free text is fenced. */
export function renderPlan({ goal, draft, research, answers }: PlanContent): string {
  const open = draft.assumptions.filter(({ plane }) => plane === 'C');
  const proved = [...research, ...draft.assumptions.filter(({ plane }) => plane !== 'C')];
  const parts = [
    `# Plan: ${asTitle(draft.title)}`,
    ...section('Goal', goal),
    ...section('Approach', draft.approach),
    ...section('Trade-offs', list(draft.tradeOffs)),
    ...section('Risks', list(draft.risks)),
    ...section('Evidence', list(proved.map(({ text, plane, evidence }) => `${text} (plane ${plane}: ${evidence})`))),
    ...section('Decided by the user', list(answers.map(({ question, answer }) => `${question}\nAnswer: ${answer}`))),
    ...section('Unproved, and needed by no task', list(open.filter(({ tasks }) => tasks.length === 0).map(withRisk))),
    ...(open.some(({ tasks }) => tasks.length > 0) ? [`<!-- ${HOW_TO_SETTLE} -->`] : []),
    ...draft.tasks.flatMap((task) => [
      ...taskParts(task),
      ...open
        .filter(({ tasks }) => tasks.includes(task.id))
        .flatMap((each) => [`**${OPEN_ASSUMPTION}:**`, fenced(`${each.id}: ${withRisk(each)}`)]),
    ]),
  ];
  return `${parts.join('\n\n')}\n`;
}

const taskParts = ({ id, title, description, files, dependsOn, behaviours }: DraftedTask): string[] => [
  `## Task ${id}: ${asTitle(title)}`,
  `**Depends on:** ${dependsOn.map((need) => `Task ${need}`).join(', ') || 'none'}`,
  '**Files:**',
  files.map(({ path, action }) => `- ${action[0]!.toUpperCase()}${action.slice(1)}: \`${path}\``).join('\n'),
  fenced(description),
  '- [ ] Implement these behaviours, each with a test:',
  fenced(list(behaviours)),
];

export const withRisk = ({ text, evidence }: Claim): string => `${text}\nRisk: ${evidence}`;

const section = (heading: string, text: string): string[] => (text ? [`## ${heading}`, fenced(text)] : []);

const list = (items: string[]): string => items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

/** What the reader sees must be all that there is. */
const visible = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\ufeff]/gu, '');

const asTitle = (text: string): string =>
  visible(text)
    .replace(/[*`[\]<>#\\&]/g, '')
    .replace(/[\s:：]+/g, ' ')
    .trim() || 'Untitled';

/** No line inside may look like a fence, even to a reader that expects fences to nest. */
function fenced(text: string): string {
  const lines = visible(text)
    .split('\n')
    .flatMap(wrapped)
    .map((line) => line.replace(/`{3,}|~{3,}/g, "'''").trimEnd());
  return ['```text', ...lines, '```'].join('\n');
}

function wrapped(line: string): string[] {
  if (line.length <= WIDTH) return [line];
  const margin = ' '.repeat(/^\s*(?:- )?/.exec(line)![0].length);
  const pieces = line.match(new RegExp(String.raw`.{1,${WIDTH}}(?: |$)|\S+ ?`, 'g'))!;
  return pieces.map((piece, at) => (at === 0 ? piece : margin + piece));
}
