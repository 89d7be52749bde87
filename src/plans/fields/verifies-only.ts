import type { TaskFile } from '../../model/plan.ts';
import type { ProseLine } from '../markdown/document.ts';

const CHANGE =
  'add|create|write|implement|update|modify|edit|change|remove|delete|rename|move|refactor|replace|document|extend|wire|bump';
const CHECK = 'run|verify|confirm|check|ensure|make sure';
const WHOLE = 'final|full|manual|all|whole|everything|end-to-end|e2e|integration|acceptance|regression|smoke|sanity';

const CHECKING_TITLES = [
  String.raw`(?:(?:${WHOLE})\W+)*(?:verification|validation|checks?|verify)(?: pass| only)?\W*$`,
  String.raw`(?:final|run|smoke|sanity)\b.*\b(?:verification|validation|checks?|tests?|testing|suite|review|audit)\b`,
  String.raw`(?:verify|confirm|check) (?:the )?(?:${WHOLE}|build|suite|tests)\b`,
].map((pattern) => new RegExp(String.raw`^\W*${pattern}`, 'i'));
/** These begin a feature's name as often as a check's: "Verify webhook signatures". */
const DOUBTFUL_TITLE = new RegExp(
  String.raw`^\W*(?:(?:${WHOLE})\W+)*(?:verif(?:y|ication)|validat(?:e|ion)|confirm|check|audit)\b`,
  'i',
);
const ALSO_CHANGES = new RegExp(String.raw`(?:\band|[&+,])\s+(?:${CHANGE}|fix|docs?|documentation|clean ?up)\b`, 'i');
const SAYS_SO = /\b(?:verification|checks)[ -]only\b|\bonly verifies\b/i;
const STEP_PREFIX = String.raw`^\W*(?:step \w+\W+)?`;
const CHANGING_STEP = new RegExp(String.raw`${STEP_PREFIX}(?:${CHANGE})\b(?! nothing| no\b)`, 'i');
const CHECKING_STEP = new RegExp(String.raw`${STEP_PREFIX}(?:${CHECK})\b`, 'i');

/** Errs towards false: a task that is wrongly taken for a check could land with its work undone. */
export function verifiesOnly(title: string, files: TaskFile[], prose: ProseLine[]): boolean {
  if (files.some((file) => file.action !== 'read') || ALSO_CHANGES.test(title)) return false;
  const steps = prose.filter((line) => line.starts);
  if (steps.some((step) => CHANGING_STEP.test(step.text))) return false;
  if (CHECKING_TITLES.some((pattern) => pattern.test(title))) return true;
  if (prose.some((line) => SAYS_SO.test(line.text))) return true;
  const firstBox = steps.find((step) => step.ticked !== undefined);
  return DOUBTFUL_TITLE.test(title) && (firstBox ? [firstBox] : steps).some((step) => CHECKING_STEP.test(step.text));
}
