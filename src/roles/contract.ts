import { BEHAVIOURS, type Brief } from '../model/contract.ts';
import type { Unit } from '../model/plan.ts';
import type { ReviewReport } from '../model/reports.ts';
import { describeUnits } from './planner.ts';
import { type Background, backgroundFor, bullets, heading, paragraphs, type Prompt, section } from './prompt.ts';

const RULES = `You are writing the cohesion contract for a team of coders, one for each task below. They work at the same time and cannot see each other's code, so the contract is all that keeps their work together. It is frozen once you have reported. The folder you are in holds the code as it is now. Read it, and change nothing: the engine writes the file.

- "types": each type or function that more than one task uses, with the path where it lives and its exact signature.
- "naming" and "invariants": rules that hold for every coder, each one that a reviewer could check.
- "references": the parts of CONTEXT.md and the decision records that bear on this work, by path. Invent none.
- "coders": one for each task. "files" is every path that it may change, its tests included; the engine refuses any other. "outOfScope" has paths, or a few words for work that it might be tempted to do. Give ${BEHAVIOURS.min} to ${BEHAVIOURS.max} "behaviours": a test's name as this project's runner would print it, what it asserts, and the public surface that it goes through. They must pass with only the work of the tasks that it needs. Only where no test is possible, as for docs, give none and say why as "noTest".
- "touchpoints": one for each place where one task's work is used by another's, with an integration test that runs both and the file for it. The coder who lands second writes it.

End with one JSON object, your report:
{"types": [{"path", "signature"}], "naming": ["…"], "invariants": ["…"], "references": ["…"],
 "coders": [{"task": "id", "files": ["path"], "outOfScope": ["…"], "behaviours": [{"test", "assert", "surface"}], "noTest"?}],
 "touchpoints": [{"tasks": ["id", "id"], "test", "assert", "file"}]}`;

const DECISIONS = /(^|\/)CONTEXT(-MAP)?\.md$|(^|\/)(adrs?|decisions)\/.*\.md$/i;
const MAX_DECISIONS = 100;

export function contractPrompt(facts: {
  background: Background;
  units: Unit[];
  paths: readonly string[];
  frozen?: string | undefined;
}): Prompt {
  const decisions = facts.paths.filter((path) => DECISIONS.test(path)).slice(0, MAX_DECISIONS);
  return {
    brief: paragraphs(
      RULES,
      backgroundFor('planner', facts.background),
      section('context-and-decision-records', bullets(decisions)),
      facts.frozen && 'The plan has gained tasks. The contract below stands, so report only what they add to it.',
      section('cohesion-contract', facts.frozen),
      ...describeUnits(facts.units),
    ),
    instruction: paragraphs(heading('planner', 'contract', undefined), 'Write the contract now.'),
  };
}

export const contractSection = (text: string): string =>
  paragraphs('A team of coders works to this frozen contract.', section('cohesion-contract', text));

export const coderBrief = ({ files, outOfScope, tests }: Brief): string =>
  paragraphs(
    'Conform to the contract. Change only the files below: the engine refuses any other, whatever reason you give. If the brief lists no test file, you may add new ones. If you cannot do without another file, ask.',
    section('your-files', bullets(files)),
    section('out-of-scope', bullets(outOfScope)),
    tests.length > 0 &&
      "Write these tests with your first ones, under exactly these names. The engine confirms that each exists and passes. Write no other touchpoint's test until you are told to.",
    section('your-named-tests', bullets(tests)),
  );

export const acrossCoders = (reports: { task: string; report: ReviewReport }[]): string =>
  paragraphs(
    "Each overseer saw one coder. Check across them: that types agree at every boundary, that naming is consistent, that each invariant holds everywhere, and that each touchpoint's test really runs both sides. A finding goes to the coder who owns the file that you cite, so cite the file that must change.",
    section('overseers-reports', bullets(reports.map(({ task, report }) => `Task ${task}: ${JSON.stringify(report)}`))),
  );
