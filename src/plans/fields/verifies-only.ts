import type { TaskFile } from '../../model/plan.ts';
import type { ProseLine } from '../markdown/document.ts';
import { stepWords } from './steps.ts';

const CHANGE =
  'add|create|write|implement|update|modify|edit|change|remove|delete|rename|move|refactor|replace|rewrite|document|extend|wire|bump';
const CHECK = 'run|verify|confirm|check|ensure|make sure';
const WHOLE =
  'final|full|manual|all|whole|everything|end-to-end|e2e|integration|acceptance|regression|smoke|sanity|build';
const HOLDS = String.raw`(?:works?|pass(?:es)?|builds|compiles|succeeds?|(?:is|are) (?:green|consistent|clean)|no regressions)\b`;

const CHECKING_TITLES = [
  String.raw`(?:(?:${WHOLE})\W+)*(?:verification|validation|checks?|verify)(?: pass| only)?\W*$`,
  String.raw`(?:final|(?:re-?)?run|smoke|sanity)\b.*\b(?:verification|validation|verify|checks?|tests?|testing|suite|lint(?:ers?)?|typecheck|review|audit)\b(?! in parallel| concurrently| automatically| on (?:every|each))`,
  String.raw`(?:verify|confirm|check) (?:that )?(?:the )?(?:${WHOLE}|suite|tests)\b`,
  String.raw`(?:verify|confirm|check|test) (?:\S+ ){0,8}${HOLDS}(?: together| correctly| as expected| end[ -]to[ -]end)?\W*$`,
  String.raw`(?:checkpoint\W+)?(?:ensure|make sure) (?:that )?(?:all |the )*(?:existing )?(?:tests|checks|everything|build)\b.*${HOLDS}`,
  String.raw`(?:final )?checkpoint\s*(?:$|[-:—–])`,
  String.raw`(?:最[终終后後]|整体|全体の?|全面|完整|端到端|回归)的?(?:验证|检查|确认|测试|検証|確認|チェック|テスト)$|(?:验证|验收|検証|動作確認|品質チェック)$|チェックポイント`,
  String.raw`(?:运行|执行).*(?:测试|验证|检查)|(?:全て?の?|すべての)?テスト(?:スイート)?[をの]?実行(?:する)?$|.*最終(?:検証|確認)(?:する)?$|최종 (?:검증|확인)$`,
  String.raw`(?:abschließende |finale |end|abschluss)?(?:verifikation|verifizierung|(?:über)?prüfung)$|(?:alle )?tests ausführen$`,
  String.raw`(?:verificaci[oó]n|verificação|v[ée]rifications?|validaci[oó]n|validação|validation) final(?:es?)?$|(?:(?:финальная|итоговая) )?проверка$`,
].map((pattern) => new RegExp(String.raw`^[^\p{L}]*(?:${pattern})`, 'iu'));
/** These begin a feature's name as often as a check's: "Verify webhook signatures". */
const DOUBTFUL_TITLE = new RegExp(
  String.raw`^\W*(?:(?:${WHOLE})\W+)*(?:verif(?:y|ication)|validat(?:e|ion)|confirm|check|audit)\b`,
  'i',
);
const ALSO_CHANGES = new RegExp(
  String.raw`(?:\band|\bthen|[&+,;.])\s+(?:${CHANGE}|(?:bug )?fix(?:es)?|resolve|docs?|documentation|clean ?up)\b|\bto (?:re)?generate\b|[并和与と].*(?:更新|修复|修正|添加|追加)`,
  'i',
);
const SAYS_SO =
  /\b(?:verification|checks)[ -]only\b|\bonly verifies\b|\bnothing to (?:write|change)[.:;]|\bno (?:code )?changes? (?:is |are )?expected[.:;]/i;
/** "add(1, 2) gives 3" and "`add` is exported" name a function. */
const CHANGING_STEP = new RegExp(
  String.raw`^(?:${CHANGE})\b(?!\(| nothing| no\b| (?:and|is|returns)\b)|^(?:添加|创建|实现|更新|修改|删除|编写)|(?:追加|作成|実装|更新|修正|削除)(?:する)?。?$`,
  'i',
);
const CHECKING_STEP = new RegExp(String.raw`^(?:${CHECK})\b`, 'i');

export const isChangingStep = (text: string): boolean => CHANGING_STEP.test(stepWords(text));

/** Errs towards false: a task that is wrongly taken for a check could land with its work undone. */
export function verifiesOnly(title: string, files: TaskFile[], prose: ProseLine[]): boolean {
  if (files.some((file) => file.action !== 'read') || ALSO_CHANGES.test(title)) return false;
  const steps = prose.filter((line) => line.starts);
  if (steps.some((step) => isChangingStep(step.text))) return false;
  if (CHECKING_TITLES.some((pattern) => pattern.test(title))) return true;
  if (prose.some((line) => SAYS_SO.test(line.text))) return true;
  const firstBox = steps.find((step) => step.ticked !== undefined);
  const firstSteps = (firstBox ? [firstBox] : steps).map((step) => stepWords(step.text));
  // A one-line item's only step is its title, which proves nothing more.
  return (
    DOUBTFUL_TITLE.test(title) &&
    firstSteps.some((step) => CHECKING_STEP.test(step) && !step.includes(stepWords(title)))
  );
}
