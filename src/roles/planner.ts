import type { Unit } from '../model/plan.ts';
import { type Background, backgroundFor, bullets, heading, paragraphs, type Prompt, section } from './prompt.ts';

const RULES = `You are checking the order of a plan before agents carry out its tasks, several at once where that is safe. The folder you are in holds the code as it is now. You may read it and must change nothing.

Rules have made a first order. A need marked "queued" only keeps the plan's own sequence, because the rules found no reason either way.

1. A task needs another if it cannot be written, or its tests cannot pass, without that one's work. For each task with a queued need, give all that it really needs: that replaces the queued needs, and an empty list frees it to start at once. For any other task, give only needs that the rules missed. A missed need costs far more than an extra one, so leave a task out when unsure.
2. Ask about contradictions: two parts of the plan that cannot both be met, or a part that the code makes impossible. The tasks that you name will wait for a person, so ask nothing that a competent writer could settle.

End with one JSON object, your report:
{"order": [{"task": "id", "needs": [{"id", "reason"}]}], "questions": [{"text", "tasks": ["id"]}]}`;

/** Shared among the tasks, so that a very long plan still fits a model's context. */
const MAX_TASK_CHARS = 240_000;

export function describeUnits(units: Unit[]): (string | undefined)[] {
  const share = Math.floor(MAX_TASK_CHARS / units.length);
  const describe = ({ id, title, text, needs }: Unit): string | undefined =>
    section(
      'task',
      paragraphs(
        `Task ${id}: ${title}`,
        bullets(needs.map((need) => `needs ${need.id} (${need.queued ? 'queued' : need.reason})`)),
        text.length > share ? `${text.slice(0, share)}\n[${text.length - share} more characters are not shown]` : text,
      ),
    );
  return units.map(describe);
}

export function plannerPrompt(background: Background, units: Unit[]): Prompt {
  return {
    brief: paragraphs(RULES, backgroundFor('planner', background), ...describeUnits(units)),
    instruction: paragraphs(heading('planner', 'order', undefined), 'Check the order now.'),
  };
}
