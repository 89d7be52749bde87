import { isManualStep } from './manual.ts';

const RUNNER = String.raw`(?:(?:npm|pnpm|yarn|bun|deno|make|just|task|invoke)\b.*\s)`;
const either = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const PLACEHOLDER =
  /<[a-z][\w ./-]*>|\bpath\/to\b|(?:^|\s)(?:\.\.\.|…)(?:\s|$)|\{\{|\bYOUR_|\byour[-_]|\[[a-z]+[ -][a-z -]+\]|(?:in|out)put\.(?:json|txt|csv)\b/;
const OWN_MACHINE =
  /(?:^|[\s="'])(?:~\/|\$HOME\b|[A-Z]:[\\/]|\/(?:Users|home|mnt|opt|tmp|workspaces?)\/)|\bcd\s+["']?(?:[/~$]|\.\.)/;
/** The rest is matched against each simple command, with its quoted text and leading variables taken out. */
const NEVER_ENDS = either(
  String.raw`^${RUNNER}(?:[\w-]+:)?(?:dev|start|serve|server|preview|storybook|watch|ui|open)(?:[:\s]|$)`,
  String.raw`\s--(?:watch(?:All)?|ui|headed|interactive|inspect-brk)(?:\s|$)|\b(?:tsc|vitest|jest|webpack) .*-w$|\btail -f\b`,
  String.raw`(?:^|\s)(?:dev|serve|watch|runserver|http\.server|uvicorn|gunicorn|nodemon|bootRun|vite$)(?:\s|$)`,
  String.raw`^(?:go|cargo|dotnet|flask|flutter|streamlit|swift) run\b(?!.*\s--?(?:h|help|version)\b)|\brails s(?:erver)?\b`,
  String.raw`^(?:node|tsx|bun|python3?) (?:\S*/)?(?:server|app|daemon)\.\w+`,
);
const REACHES_OUT = either(
  String.raw`^(?:git|gh|sudo|ssh|scp|curl|wget|docker(?:-compose)?|kubectl|helm|aws|gcloud|az|open|xdg-open|code|vim?|claude|codex|p?kill(?:all)?|systemctl)(?:\s|$)`,
  String.raw`(?:^|[\s/:])(?:deploy|publish)(?:[\s:]|\.sh\b|$)|^${RUNNER}(?:release|push)(?:[:\s]|$)|https?://|\blocalhost\b`,
);
const INSTALLS =
  /\s(?:install|uninstall)(?:\s|$)|^(?:npm|pnpm|yarn|bun|uv|poetry|cargo|go|dotnet|bundle|composer)(?: (?:ci|i|add|remove|update|upgrade|sync|lock|get|mod|link|init|restore|require|version)\b|$)/;
const CHANGES_FILES = either(
  String.raw`^(?:rm|rmdir|mv|cp|ln|mkdir|touch|chmod|tee|patch)\s|\b(?:sed|perl) -\w*i|\s-delete\b|>(?!&|\s*/dev/null)`,
  String.raw`\s--(?:fix|write|update\w*|bless)\b|:fix\b|\b(?:gofmt|goimports|prettier) .*-w\b|\b(?:jest|vitest|test)\b.* -u\b`,
  String.raw`(?:^|\s)(?:fmt|format|black|isort|spotlessApply|(?:\w+:)?(?:generate|codegen|migrate|seed)|makemigrations)(?:\s|$)(?<!-[tk] \S+\s?)(?!.*(?:--check|--verify|--diff))`,
);

/** Whether the engine can run this in a clean checkout, with nobody there, and expect it to end and to change nothing. */
export function runsUnattended(command: string): boolean {
  if (PLACEHOLDER.test(command) || OWN_MACHINE.test(command)) return false;
  const unquoted = command.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '""');
  if (/(?<![&>])&(?![&>])|<<|["']/.test(unquoted.replaceAll('""', ''))) return false;
  return unquoted
    .split(/&&|\|\|?|;|\$?\(|\)/)
    .map((part) => part.trim().replace(/^(?:(?:\w+=\S*|!|env|time|xargs|timeout \S+)\s+)*/, ''))
    .every(
      (part) =>
        !isManualStep(part) && ![NEVER_ENDS, REACHES_OUT, INSTALLS, CHANGES_FILES].some((kind) => kind.test(part)),
    );
}
