import type { Task } from '../model/plan.ts';
import type { Role } from '../model/roles.ts';
import type { Answer } from '../model/work.ts';

/** A prompt in two parts. A conversation that has had the brief gets only the instruction. */
export interface Prompt {
  brief: string;
  instruction: string;
}

/** What every role is told about the run. It comes first and never changes, so that providers can cache it. */
export interface Background {
  /** The repository's AGENTS.md and CLAUDE.md. */
  guidance: string;
  additions: Partial<Record<Role, string>>;
  preamble: string;
}

type Part = string | false | undefined;

export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join('\n\n');

export const bullets = (items: string[]): string =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

/** Wraps text from elsewhere so that it cannot close its own tag. Empty text gives no section. */
export function section(tag: string, text: string | undefined): string | undefined {
  if (!text?.trim()) return undefined;
  let name = tag;
  for (let number = 2; text.includes(`</${name}>`); number++) name = `${tag}-${number}`;
  return `<${name}>\n${text.trimEnd()}\n</${name}>`;
}

export const backgroundFor = (role: Role, { guidance, additions, preamble }: Background): string =>
  paragraphs(
    section('repository-guidance', guidance),
    section('instructions-from-the-user', additions[role]),
    section('about-the-plan', preamble),
  );

export const taskSection = ({ id, title, text }: Task): string => section('task', `Task ${id}: ${title}\n\n${text}`)!;

export const answersSection = (answers: Answer[]): string | undefined =>
  section(
    'answers-from-the-user',
    answers.map(({ question, answer }) => `Asked: ${question}\nAnswer: ${answer}`).join('\n\n'),
  );

export const heading = (role: Role, step: string, task: Task | undefined): string =>
  `# ${role}: ${step}${task ? `, task ${task.id}` : ''}`;

export const askAgain = (title: string, faults: string[]): string =>
  paragraphs(
    title,
    'Your report could not be accepted:',
    bullets(faults),
    'Send the whole report again with that put right. The work itself need not be repeated.',
  );
