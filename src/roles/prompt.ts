import type { Guardrails } from '../model/guardrails.ts';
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
  /** The repository's PROJECT_STATE.md. */
  projectState?: string | undefined;
  /** The cohesion contract and this turn's part in it, ready for the prompt. */
  contract?: string;
  guardrails: Guardrails;
}

const MAX_ECHO_CHARS = 20_000;
const GUARDRAILS = `The guardrails are the user's rules for every change. They outrank the task, and no edit of GUARDRAILS.md alters them. In a review, hold the diff to each one: a breach is an "important" finding.`;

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

export const backgroundFor = (
  role: Role,
  { guidance, additions, preamble, projectState, guardrails, contract }: Background,
): string =>
  paragraphs(
    section('repository-guidance', guidance),
    guardrails.rules.length > 0 && GUARDRAILS,
    section('guardrails', guardrails.general),
    section('instructions-from-the-user', additions[role]),
    section('state-of-the-project', projectState),
    section('about-the-plan', preamble),
    contract,
  );

export const taskSection = ({ id, title, text, commands, manualSteps }: Task): string =>
  paragraphs(
    section('task', `Task ${id}: ${title}\n\n${text}`),
    section('commands-that-must-pass-when-it-is-done', bullets(commands)),
    section('steps-left-to-the-user-and-not-part-of-this-work', bullets(manualSteps)),
  );

export const answersSection = (answers: Answer[]): string | undefined =>
  section(
    'answers-from-the-user',
    answers.map(({ question, answer }) => `Asked: ${question}\nAnswer: ${answer}`).join('\n\n'),
  );

export const heading = (role: Role, step: string, task: Task | undefined): string =>
  `# ${role}: ${step}${task ? `, task ${task.id}` : ''}`;

/** For an agent that keeps no conversation, and could otherwise only start its work again. */
export const lastReport = (report: unknown): string | undefined =>
  report ? section('your-last-report', JSON.stringify(report).slice(0, MAX_ECHO_CHARS)) : undefined;

export const askAgain = (title: string, faults: string[], report?: unknown): string =>
  paragraphs(
    title,
    lastReport(report),
    'Your report could not be accepted:',
    bullets(faults),
    'Send the whole report again with that put right. The work itself need not be repeated.',
  );
