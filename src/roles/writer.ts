import type { Task } from '../model/plan.ts';
import type { WritingPhase } from '../model/roles.ts';
import type { Work } from '../model/work.ts';
import { specSection } from './frozen-spec.ts';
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
  phase: WritingPhase;
  work: Work;
  /** What the tasks that it needs now provide. */
  interfaces: string;
  /** The task's own guardrails and files. */
  handOff: string;
  /** Other tasks of the plan, which it might turn out to need. */
  others: Task[];
  /** For a task that changes the database: how its change is applied, and what has run already. */
  database?: string | undefined;
  testCommand: string | undefined;
  /** Why the workspace's dependencies could not be set up. */
  setupFailure: string | undefined;
}

const RULES = `You are writing one task of a larger plan, alone, in a private copy of the repository. Everything you need from the plan is in this message. After each of your turns an engine runs the tests itself in a clean checkout, and independent reviewers read your diff. Only what they can confirm counts.

- Write the least code that meets the task, in the style of the code around it. Add nothing that it does not ask for.
- Test real behaviour. Mock only a service that cannot run on this machine.
- Do not delete, skip or weaken a test, special-case a test's inputs, or change how tests run. If the task really needs an existing test or the test set-up to change, list that file in "testChanges" with the reason.
- Leave your work as files. The engine commits it. Do not commit, push, publish or deploy, even where the task's steps say to. The engine also runs the plan, so pass over any note on how to do that (skills, sub-agents, branches, ticking boxes).
- Files that git ignores do not reach the checks, so declare any dependency in the project's manifest. You may install packages and run the tests.
- If you need code that another task of the plan is to write, do not write it yourself. Report "blocked" with "needs": [its id], and you will be started again on top of it.
- If the task can be read in ways that lead to different code, report "question" and do not guess. If it cannot be done properly, report "blocked" and say why; where one fits, add "abort": {"cause": "missing_input" | "outside_role" | "guardrail" | "low_confidence", "detail"}. Both are good outcomes; a "done" that is not true is the only bad one.

End each turn with one JSON object, your report:
{"status": "done" | "question" | "blocked", "summary": "one line", "question"?: "…", "testChanges"?: [{"file", "reason"}]}, with the fields that the turn asks for.`;

const RED = `Write the tests for this task, and no implementation yet. Add only the empty stubs that the tests need in order to load, even where the task expects an import error at this point. Run them: each must fail on what it checks, not on an import, syntax, compile or set-up error.

Report those that fail as "tests": [{"file", "name", "failure"?}], with the name and the error message as the runner prints them. They must keep their names from here on. If no test could fail first (docs, configuration, a pure refactor, tests of behaviour that already exists, a task that only verifies), change nothing in this turn and give the reason as "noTest". A reviewer must agree with it.`;

const SELF_REVIEW = `Before you report, run the whole suite, then read your own diff against the task: is every requirement met, and is anything there that was not asked for?`;

const FIX = `The work in this folder was sent back. Other tasks' work may have been merged into it, so read a file again before you edit it. Confirm each problem below, then mend its cause and nothing else. If one is mistaken, leave that code as it is; if you cannot go on without a decision, ask.`;

const BY_THE_SPEC = `The spec is frozen. A verifier who hears nothing from you will judge each of its criteria from the code and by running it, so let a test show each one where it can. Write nothing under .agent/tasks/: the engine keeps the spec, the evidence and the verdict there.`;

const AFTER_A_VERDICT = `Before you change anything for a verifier's problem, reproduce it and see it for yourself. Its fix is only a suggestion. Make the smallest safe change, with a test that would have caught it, and keep the other criteria true. Where a criterion is met but unproved, add only the test that proves it. Name in your summary any problem that you could not confirm.`;

export function writerPrompt(facts: WriterFacts): Prompt {
  const { background, task, phase, work } = facts;
  const { role } = work.writer;
  return {
    brief: paragraphs(
      RULES,
      backgroundFor(role, background),
      section('other-tasks-of-the-plan', bullets(facts.others.map(({ id, title }) => `${id}: ${title.slice(0, 100)}`))),
      section('provided-by-earlier-tasks', facts.interfaces),
      task ? taskSection(task) : branchTask(work),
      work.proof && paragraphs(specSection(work.proof.spec), BY_THE_SPEC),
      facts.handOff,
      phase === 'fix' && workSoFar(work),
    ),
    instruction: paragraphs(
      heading(role, phase, task),
      answersSection(work.answers),
      { red: RED, green: green(task, work), fix: FIX }[phase],
      work.problems.some(({ from }) => from === 'verifier') && AFTER_A_VERDICT,
      phase === 'red' && work.problems.length > 0 && 'Your last try at this did not pass the check:',
      section('problems', bullets(work.problems.map(({ from, text }) => `[${from}] ${text}`))),
      section('database', facts.database),
      section('dependency-set-up-failed', facts.setupFailure),
      facts.testCommand
        ? `The suite runs with: ${facts.testCommand}`
        : 'The project has no test command yet. If this task has tests, set one up in the usual way for its language.',
      phase !== 'red' && finish(work),
    ),
  };
}

const testList = (work: Work): string => bullets(work.red?.tests.map(({ file, name }) => `${file}: ${name}`) ?? []);

function green(task: Task | undefined, work: Work): string {
  if (work.red?.tests.length) {
    return paragraphs(
      'The engine saw these tests fail. Now implement the whole task, so that they pass as they are written:',
      testList(work),
    );
  }
  return task?.verifiesOnly
    ? 'This task only verifies. Run its checks, and change nothing unless one fails.'
    : 'Now carry out the whole task, and leave the suite passing.';
}

/** The first turn's problems are the purpose itself, so only later turns need it said. */
const branchTask = ({ purpose = [], turns }: Work): string =>
  paragraphs(
    "The plan's tasks are already in this folder. Your task is to mend what the review of the whole branch found.",
    turns > 0 && section('found-by-that-review', bullets(purpose)),
  );

/** A fresh conversation has not seen the earlier turns. */
function workSoFar(work: Work): string {
  const { base, head } = work.change;
  return paragraphs(
    base !== head && `To see the work so far: git diff ${base.slice(0, 12)} ${head.slice(0, 12)}`,
    section('tests-that-must-stay-and-pass', testList(work)),
  );
}

/** The task lands as one commit, so a fix must not replace its message with one about the fix. */
const finish = ({ message }: Work): string =>
  message === undefined
    ? `${SELF_REVIEW} Give a "commitMessage" for the whole change: a short imperative subject, a blank line, and why.`
    : paragraphs(
        `${SELF_REVIEW} The whole change lands as one commit with the message below. Give a new "commitMessage" only if this one is no longer true.`,
        section('commit-message', message),
      );
