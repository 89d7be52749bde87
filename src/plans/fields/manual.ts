import type { DraftTask } from '../draft.ts';
import { parseDocument } from '../markdown/document.ts';
import { stepWords } from './steps.ts';

/** The noun before this is the whole object: "Open a PR against main", but not "Create the PR template". */
const ENDS = String.raw`(?=\s*$|\s*[^\s\w/-]|\s+(?:[-\d]|(?:of|on|in|to|for|with|per|from|against|via|using|into|that|once|when|after|if|only)\b))`;
const TRIAL = String.raw`(?:(?:smoke|e2e|end-to-end|browser|ui|device|acceptance)[ -])?(?:test(?:s|ing)?|verification|validation|checks?|qa|smoke|review|steps?|walkthrough|sign-?off)(?: pass| steps)?${ENDS}`;
const TRY = String.raw`(?:(?:smoke[ -])?test|verify|check|confirm|validate|inspect|review|try|exercise)\b`;
const REMOTE = String.raw`(?:the )?(?:origin|remote|upstream|github|gitlab|main|master|\S*registry|docker hub)(?![\w-]| (?:api|server|client|window|process|thread|queue))`;
const STORE = String.raw`(?:npm|pypi|crates\.io|nuget|rubygems|maven|docker hub|(?:\w+ ){0,3}marketplace|(?:app|play|web) store|production)\b`;
const NOT_A_DEPLOYMENT =
  'scripts?|config(?:uration)?s?|workflows?|pipelines?|commands?|buttons?|hooks?|keys?|docs|documentation|guide|jobs?|steps?|status|logs?|targets?|endpoints?|pages?|previews?|notes';

const kind = (reason: string, ...patterns: string[]): [string, RegExp] => [reason, new RegExp(patterns.join('|'), 'i')];

/** Each pattern is about what a clause tells its reader to do, since the same words name features too. */
const KINDS = [
  kind(
    'it is a manual step',
    String.raw`^(?:(?:final|optional) )?(?:manual|human|owner) ${TRIAL}`,
    String.raw`^manual(?:ly)?\s*:|[([](?:manual(?:ly)?|by hand|human)(?: step| only)?[)\]]`,
    String.raw`^manually (?:${TRY}|(?:run|open|install|configure|set up|upload|approve)\b)`,
    String.raw`^${TRY}(?!.*\b(?:that|can|when|not|without)\b).{0,80}\b(?:manually|by hand)${ENDS}`,
    String.raw`^(?:perform|run|do|complete|execute|conduct) (?:\S+ ){0,2}manual ${TRIAL}`,
    String.raw`^(?:(?:运行|执行|进行).{0,30})?(?:手动|手動で?|人工)(?:测试|验证|检查|テスト|確認|検証)(?:步骤|する|を(?:行う|実施|実行)(?:する)?)?(?:$|[：:（(\s])`,
    String.raw`^(?:manuell(?:e[rs]?)? (?:test|prüf|verifi)|pruebas? manual|teste manual|tests? manuels?|ручн\S+ (?:провер|тестир))`,
  ),
  kind(
    'it pushes',
    String.raw`^(?:run:? )?(?:git|docker) push\b`,
    String.raw`^(?:force[ -])?push(?:$| \(| (?:\S+ ){0,4}to ${REMOTE})`,
    String.raw`^push (?:(?:the|your|all|this|a|new|feature|release|git) )*(?:branch|changes?|commits?|tags?)(?:$|\s*[.(]| v?\d)`,
  ),
  kind(
    'it deploys',
    String.raw`^(?:re-?)?deploy(?:$| (?!(?:${NOT_A_DEPLOYMENT})\b))`,
    String.raw`^(?:ship|release|roll out|promote) (?:\S+ ){0,3}to (?:prod(?:uction)?|staging)\b`,
    String.raw`^(?:run:? )?(?:(?:npm run|pnpm|yarn|make|fly|vercel|netlify|firebase|wrangler|cdk) deploy|(?:terraform|kubectl) apply)(?!\S| .*--dry-run)`,
    String.raw`^部署到|[にへ]デプロイ(?:する)?$`,
  ),
  kind(
    'it publishes',
    String.raw`^(?:publish|release|upload) (?:\S+ ){0,4}(?:to|on) ${STORE}`,
    String.raw`^publish(?:$| (?:(?:the|a|new) )*(?:npm )?(?:package|crate|gem|release|version|extension)${ENDS})`,
    String.raw`^(?:publish|release) (?:version |v)?\d+\.\d|^(?:cut|create) (?:a|the) (?:new |github )?release${ENDS}`,
    String.raw`^(?:run:? )?(?:(?:npm|pnpm|yarn|cargo|uv|poetry|vsce) publish|twine upload|gh release create)(?!\S| .*--dry-run)`,
  ),
  kind(
    'it opens or merges a pull request',
    String.raw`^(?:open|create|submit|raise|file|merge) (?:(?:an?|the|draft|new|github) )*(?:PR|MR|(?:pull|merge)[ -]request)${ENDS}`,
    String.raw`^(?:run:? )?gh pr (?:create|merge)\b`,
  ),
];
const NEXT_CLAUSE = / ?(?:[,;]|→|->|&&) ?(?:and )?(?:then )?|\. (?:then )?| (?:and then|and|then|&) /i;
/** What is done only to get ready for the step after it, as in "Commit and push". */
const LEAD_IN = /^(?:(?:git )?(?:commit|tag)\b|(?:build|merge|rebase)$)/i;
const FOR_THE_USER = /^\W*(?:post[ -](?:completion|merge|deploy\w*)|after (?:the )?merg\w+)\b/i;

/** For each clause but the lead-ins, why it is left to the user, if it is. */
function reasonsOf(text: string): (string | undefined)[] {
  const clauses = stepWords(text)
    .replace(/[.:!。]$/, '')
    .split(NEXT_CLAUSE);
  const ledIn = clauses.some((clause) => LEAD_IN.test(clause));
  return clauses.flatMap((clause, at) => {
    // "Implement pop and push" and "Add build and deploy stages" end in nouns.
    const isNoun = at > 0 && !ledIn && /^(?:push$|publish$|deploy\b(?!.*\bto\b))/i.test(clause);
    const reason = isNoun ? undefined : KINDS.find(([, pattern]) => pattern.test(clause))?.[0];
    return reason === undefined && LEAD_IN.test(clause) ? [] : [reason];
  });
}

/** Some part of the step is done by hand, or pushes, deploys, publishes or opens a pull request. */
export function isManualStep(text: string): boolean {
  return reasonsOf(text).some(Boolean);
}

/** `commands` are all that the task tells its reader to run. */
export function readManual(task: DraftTask, commands: string[]): { manual?: string; manualSteps: string[] } {
  const steps = task.prose.filter((line) => line.starts && line.line !== task.line);
  const boxes = steps.filter((line) => line.ticked !== undefined);
  const writes = task.files.some(({ action }) => action !== 'read' && (task.form === 'heading' || action === 'create'));
  const byBoxes = boxes.every(({ text }) => reasonsOf(text)[0]) ? reasonsOf(boxes[0]?.text ?? '')[0] : undefined;
  const manual = writes ? undefined : (reasonsOf(task.title)[0] ?? byBoxes);
  if (manual) return { manual, manualSteps: [] };
  const open = steps.filter(({ ticked }) => !ticked).map(({ text }) => text);
  const found = [task.title, ...open, ...commands].filter(isManualStep).map(stepWords);
  return { manualSteps: [...new Set(found.map((step) => step.replace(/^run:? /i, '')))] };
}

/** The items under a heading such as "Manual testing" or "Post-Completion", and any other item that is a manual step. */
export function manualStepsOutsideTasks(preamble: string): string[] {
  const { prose, headings } = parseDocument(preamble);
  const depths = new Map(headings.map(({ line, depth }) => [line, depth]));
  const steps: string[] = [];
  let section: number | undefined;
  let continues = false;
  for (const { text, line, starts, ticked } of prose) {
    const depth = depths.get(line);
    if (depth !== undefined && depth <= (section ?? Infinity)) {
      section = depth > 1 && (FOR_THE_USER.test(text) || isManualStep(text)) ? depth : undefined;
    }
    if (starts) {
      continues = starts === 'item' && !ticked && (section !== undefined || isManualStep(text));
      if (continues) steps.push(text);
    } else if (continues) steps.push(`${steps.pop()} ${text}`);
  }
  return [...new Set(steps.map(stepWords))];
}
