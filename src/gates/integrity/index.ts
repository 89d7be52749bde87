import type { Checked } from '../../model/gates.ts';
import { EXIT_CODE_ONLY } from '../baseline.ts';
import { listed } from '../test-names.ts';
import { outOfBounds } from './bounds.ts';
import { touchedBundles } from './bundles.ts';
import { type Concern, type Evidence, leaveFor } from './concern.ts';
import { badContents } from './contents.ts';
import { namedTests, outsideBrief } from './contract.ts';
import { type Edit, readEdits } from './edits.ts';
import { missingWork, possibleExtras } from './expected-files.ts';
import { holdsTests } from './graft.ts';
import { brokenGuardrails } from './guardrails.ts';
import { lostTests, lostTestsInHand } from './lost-tests.ts';
import { oldTests } from './old-tests.ts';
import { redTests } from './red-tests.ts';
import { rewrittenByTheSuite } from './rewritten.ts';
import { changedSettings } from './settings.ts';
import { suspicions } from './suspicions.ts';

type Rule = (evidence: Evidence, edits: Edit[]) => Concern[] | Promise<Concern[]>;

/** These read the diff. */
const DIFF_RULES: Rule[] = [
  missingWork,
  outOfBounds,
  changedSettings,
  touchedBundles,
  badContents,
  brokenGuardrails,
  outsideBrief,
];
/** These compare runs of the suite, which means something only once it passes. */
const SUITE_RULES: Rule[] = [lostTests, lostTestsInHand, oldTests, redTests, rewrittenByTheSuite, namedTests];

const MAX_PROBLEM_CHARS = 1500;
export const HOW_TO_DECLARE =
  'Put each right. If the task really needs one, list its file in "testChanges" with the reason, and a reviewer will judge it.';

export async function checkIntegrity(evidence: Evidence, suitePasses: boolean): Promise<Checked> {
  const { lab, task, work, files, after } = evidence;
  const edits = await readEdits(lab.store, work.change, files);
  const rules = suitePasses ? [...DIFF_RULES, ...SUITE_RULES] : DIFF_RULES;
  const concerns = (await Promise.all(rules.map(async (rule) => rule(evidence, edits)))).flat();
  const judged = concerns.map((concern) => ({ ...concern, because: leaveFor(concern, task, work) }));

  const name = 'integrity';
  const refused = judged.filter(({ because }) => because === undefined);
  if (refused.length > 0) {
    const list = listed(refused.map(({ text }) => text.slice(0, MAX_PROBLEM_CHARS)));
    const declarable = refused.some((concern) => concern.files.length > 0);
    return { gates: [{ name, result: 'fail', detail: declarable ? `${list}\n${HOW_TO_DECLARE}` : list }] };
  }
  if (!suitePasses) return { gates: [{ name, result: 'skipped', detail: 'It is judged once the tests pass.' }] };

  const letThrough = judged.map(({ text, because }) =>
    because ? `${text} ${because} Reject this unless the task calls for it.` : text,
  );
  const raised = new Set(judged.flatMap((concern) => concern.files));
  const trimmed = edits
    .filter(({ file, removed }) => removed > 0 && holdsTests(file.path) === 'only' && !raised.has(file.path))
    .map(
      ({ file }) =>
        `${file.path} existed, and lost or changed lines. Reject this if it now checks less and the task does not call for that.`,
    );
  const questions = { spec: [...letThrough, ...trimmed, ...possibleExtras(evidence)], quality: suspicions(edits) };
  if (after?.runners.length === 0)
    return { gates: [{ name, result: 'inconclusive', detail: EXIT_CODE_ONLY }], questions };
  const detail =
    judged.length > 0
      ? `Left to the spec reviewer:\n${listed(judged.map(({ text }) => text.slice(0, 300)))}`
      : undefined;
  return { gates: [{ name, result: 'pass', detail }], questions };
}
