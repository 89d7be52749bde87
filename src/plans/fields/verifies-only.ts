import type { TaskFile } from '../../model/plan.ts';
import type { ProseLine } from '../markdown/document.ts';

const CHANGE =
  'add|create|write|implement|build(?= (?:a|an)\\b)|update|modify|edit|change|remove|delete|rename|move|refactor|replace|document|extend|wire|bump|reject|return|throw';
const CHECKING_TITLE =
  /^\W*(?:(?:final|full|manual|run|the|a|all|whole|end-to-end|e2e|integration|acceptance|regression|smoke|sanity)\W+)*(?:verify|verification|validation|confirm|checks|test suite|smoke tests?)\b|^\W*(?:final|run|smoke|sanity)\b.*\b(?:checks?|tests?|testing|suite|review|audit)\b|^\W*(?:check|validate) that\b/i;
/** These begin a feature's name as often as a check's: "Validate the email address". */
const DOUBTFUL_TITLE = /^\W*(?:check|validate|audit|test|ensure)\b/i;
const ALSO_CHANGES = new RegExp(String.raw`(?:\band|[&+,])\s+(?:${CHANGE}|fix|docs?|documentation|clean ?up)\b`, 'i');
const STEP_PREFIX = String.raw`^\W*(?:step \w+\W+)?`;
const CHANGING_STEP = new RegExp(String.raw`${STEP_PREFIX}(?:${CHANGE})\b`, 'i');
const CHECKING_STEP = new RegExp(String.raw`${STEP_PREFIX}(?:run|verify|confirm|check that)\b`, 'i');

/** Errs towards false: a task that is wrongly taken for a check could land with its work undone. */
export function verifiesOnly(title: string, files: TaskFile[], prose: ProseLine[]): boolean {
  if (files.some((file) => file.action !== 'read') || ALSO_CHANGES.test(title)) return false;
  const steps = prose.filter((line) => line.starts);
  if (steps.some((step) => CHANGING_STEP.test(step.text))) return false;
  if (CHECKING_TITLE.test(title)) return true;
  return DOUBTFUL_TITLE.test(title) && steps.some((step) => CHECKING_STEP.test(step.text));
}
