import type { Task } from '../model/plan.ts';
import type { Phase } from '../model/roles.ts';
import type { Work } from '../model/work.ts';
import {
  answersSection,
  type Background,
  backgroundFor,
  bullets,
  heading,
  paragraphs,
  type Prompt,
  section,
  taskSection,
} from './prompt.ts';

export interface WriterFacts {
  background: Background;
  /** Absent for the fix of what the integration review found. */
  task: Task | undefined;
  phase: Phase;
  work: Work;
  /** What the tasks that it needs now provide. */
  interfaces: string;
  testCommand: string | undefined;
  /** Why the workspace's dependencies could not be set up. */
  setupFailure: string | undefined;
}

const RULES = `You are writing one task of a larger plan, alone, in a private copy of the repository. Everything you need from the plan is in this message. After each of your turns an engine runs the tests itself in a clean checkout, and independent reviewers read your diff. Only what they can confirm counts.

- Write the least code that meets the task, in the style of the code around it. Add nothing that it does not ask for.
- Test real behaviour. Mock only a service that cannot run on this machine.
- Do not delete, skip or weaken a test, special-case a test's inputs, or change how tests run. If the task really needs an existing test or the test set-up to change, list that file in "testChanges" with the reason.
- Leave your work as files. The engine commits it. Do not commit, push, publish or deploy, even where the task's steps say to.
- Files that git ignores do not reach the checks, so declare any dependency in the project's manifest. You may install packages and run the tests.
- If the task can be read in ways that lead to different code, report "question" and do not guess. If it cannot be done properly, report "blocked" and say why. Both are good outcomes; a "done" that is not true is the only bad one.

End each turn with one JSON object, your report:
{"status": "done" | "question" | "blocked", "summary": "one line", "question"?: "…", "testChanges"?: [{"file", "reason"}]}, with the fields that the turn asks for.`;

const RED = `Write the tests for this task, and no implementation yet. Add only the empty stubs that the tests need in order to load, even where the task expects an import error at this point. Run them: each must fail on what it checks, not on an import, syntax, compile or set-up error.

Report those that fail as "tests": [{"file", "name", "failure"?}], with the name and the error message as the runner prints them. They must keep their names from here on. If no test could fail first (docs, configuration, a pure refactor, tests of behaviour that already exists, a task that only verifies), change nothing in this turn and give the reason as "noTest". A reviewer must agree with it.`;

const FINISH = `Before you report, run the whole suite, then read your own diff against the task: is every requirement met, and is anything there that was not asked for? Give a "commitMessage" for the whole change: a short imperative subject, a blank line, and why.`;

const FIX = `The work in this folder was sent back. Other tasks' work may have been merged into it, so read a file again before you edit it. Confirm each problem below, then mend its cause and nothing else. If one is mistaken, leave that code as it is; if you cannot go on without a decision, ask.`;

export function writerPrompt(facts: WriterFacts): Prompt {
  const { background, task, phase, work } = facts;
  const { role } = work.writer;
  return {
    brief: paragraphs(
      RULES,
      backgroundFor(role, background),
      section('provided-by-earlier-tasks', facts.interfaces),
      task
        ? taskSection(task)
        : 'Every task has landed. Your task is to mend what the review of the whole branch found.',
    ),
    instruction: paragraphs(
      heading(role, phase, task),
      answersSection(work.answers),
      { red: RED, green: green(work), fix: FIX }[phase],
      phase === 'red' && work.problems.length > 0 && 'Your last try at this did not pass the check:',
      section('problems', bullets(work.problems.map(({ from, text }) => `[${from}] ${text}`))),
      section('dependency-set-up-failed', facts.setupFailure),
      facts.testCommand
        ? `The suite runs with: ${facts.testCommand}`
        : 'The project has no test command yet. If this task has tests, set one up in the usual way for its language.',
      phase !== 'red' && FINISH,
    ),
  };
}

function green({ red }: Work): string {
  if (!red?.tests.length) return 'This task needs no failing test. Now carry it out, and keep the suite green.';
  return paragraphs(
    'The engine saw these tests fail. Now implement the whole task, so that they pass as they are written:',
    bullets(red.tests.map(({ file, name }) => `${file}: ${name}`)),
  );
}
