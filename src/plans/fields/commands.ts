import type { DraftTask } from '../draft.ts';
import { stepWords } from './steps.ts';
import { runsUnattended } from './unattended.ts';
import { isChangingStep } from './verifies-only.ts';

interface Run {
  commands: string[];
  /** The step that holds it, such as "Run the test to see it fail". */
  step: string;
  /** What follows it, up to the next step. */
  after: string;
  /** A later step changes files, so this may only have looked at how things stood before. */
  early: boolean;
}

const RUN_LABEL = /(?:^\W*|[.—–] +\**)Run(?: again)?(?: \([^()]*\))?[*_]*[:：][*_]*\s*(.*)$/;
const STEP = /^\s*(?:#{1,6} |[-*] \[.\] |\W*Step \d|\d+\. )/;
const FENCE = /^\s*(`{3,}|~{3,})\s*([^\s`]*)[^`]*$/;
const SHELL = /^(?:|sh|bash|zsh|shell|console)$/;
const SHIPPING_STEP = /^(?:commit|push|deploy|publish|tag|open|release)\b/i;
const BARE_COMMAND =
  /^(?:\.\/|(?:npm|npx|pnpm|yarn|bun|node|deno|go|cargo|make|pytest|python3?|uv|mvn|dotnet|bash|sh|git) ?\b)(?!.*[—–,(])/;

const NO_FAULT = /\b(?:no|0|zero|without|never|not)(?: [\w/-]+){0,3}? (?:fail\w*|errors?)\b/gi;
const FAILS = /\bfail(?:s|ed|ing|ures?)?\b|\bred\b|\bnon-?zero\b|\bexit(?:s| code| status| with)* [1-9]|失败|失敗/i;
const BREAKS = /\b\w*errors?\b|\bnot (?:found|defined|exported)\b|\bundefined\b|\bcannot\b|\bdoes not compile\b/i;
const PASSES = /\bpass|\bgreen\b|\bsucce|\bclean\b/i;
const SEARCH = /(?:^|[|&;]\s*)(?:[ef]?grep|rg|ag)\s/;
const FINDS_NOTHING = /\b(?:no|nothing|none|not|empty|zero|0|only|clean|gone)\b/i;
const CHECKER = /test|spec\b|lint|build|check|\b(?:tsc|vet|clippy|mypy)\b/;

/** `written` is every command that the task tells its reader to run; `commands` are those that must pass at its end. */
export function readCommands({ body }: DraftTask): { commands: string[]; written: string[] } {
  const { runs, shipping } = findRuns(body);
  // The last word on a command counts: it is run to see it fail, and later to see it pass.
  const passes = new Map(runs.flatMap((run) => run.commands.map((command) => [command, passesAtEnd(command, run)])));
  const written = [...passes.keys()];
  return {
    commands: written.filter((command) => passes.get(command) && runsUnattended(command)),
    written: [...written, ...shipping],
  };
}

/** Nothing says whether a search among a plan's validation commands should find something. */
export const isValidation = (command: string): boolean => runsUnattended(command) && !SEARCH.test(command);

function passesAtEnd(command: string, { step, after, early }: Run): boolean {
  const stated = /\b(?:expect\w*|should)\b.*(?:\n.+)*/i.exec(after)?.[0];
  const expected = (stated ?? `${step} ${after.split('\n')[0]}`).replace(/`[^`]*`/g, (code) => (stated ? code : ''));
  const faults = expected.replace(NO_FAULT, '');
  if (FAILS.test(faults) || (BREAKS.test(faults) && !PASSES.test(faults))) return false;
  if (SEARCH.test(command)) return !early && stated !== undefined && !FINDS_NOTHING.test(stated);
  return !early || CHECKER.test(command);
}

function findRuns(body: string): { runs: Run[]; shipping: string[] } {
  const runs: Run[] = [];
  const shipping: string[] = [];
  const lines = body.split('\n');
  let step = '';
  let open: Run | undefined;
  let settled = 0;
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at]!;
    const [, fence, language = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      const start = at + 1;
      at = closingLine(lines, start, fence);
      const script = SHELL.test(language) ? scriptCommands(lines.slice(start, at)) : [];
      if (open?.commands.length === 0 && open.after.trim() === '') open.commands = script;
      else if (open) open.after += `\n${lines.slice(start, at).join('\n')}`;
      else if (SHIPPING_STEP.test(step)) shipping.push(...script);
      continue;
    }
    if (STEP.test(line)) {
      [step, open] = [stepWords(line), undefined];
      if (isChangingStep(step)) for (; settled < runs.length; settled += 1) runs[settled]!.early = true;
    }
    const value = RUN_LABEL.exec(line)?.[1];
    if (value !== undefined) runs.push((open = { ...inlineCommands(value), step, early: false }));
    else if (open?.commands.length === 0 && /^[\s*-]*`/.test(line))
      Object.assign(open, inlineCommands(line.replace(/^[\s*-]*/, '')));
    else if (open) open.after += `\n${line}`;
  }
  return { runs, shipping };
}

/** A fence that names its language opens a block inside this one, as in a Markdown file that the task writes. */
function closingLine(lines: string[], start: number, opener: string): number {
  let depth = 1;
  for (let at = start; at < lines.length; at += 1) {
    const [, fence, language] = FENCE.exec(lines[at]!) ?? [];
    if (fence?.startsWith(opener)) depth += language ? 1 : -1;
    if (depth === 0) return at;
  }
  return lines.length;
}

function inlineCommands(value: string): { commands: string[]; after: string } {
  const spans = /^`[^`]+`(?:(?:,? (?:and|then|and then|&&)|,) `[^`]+`)*/.exec(value)?.[0];
  if (spans === undefined)
    return BARE_COMMAND.test(value) ? { commands: [value.trim()], after: '' } : { commands: [], after: value };
  const after = value.slice(spans.length);
  // "`npm test` in `web/`" would run in the wrong folder.
  if (/^ \(?(?:in|from|inside) (?!(?:the )?(?:repo\w* |project )?root)/.test(after)) return { commands: [], after };
  return { commands: scriptCommands([...spans.matchAll(/`([^`]+)`/g)].map((match) => match[1]!)), after };
}

/** Each line as a command of its own, behind any earlier line that sets its folder or its variables. */
function scriptCommands(lines: string[]): string[] {
  const script = lines.join('\n').replace(/ ?\\\n\s*|(?<=&&|\|)\s*\n\s*/g, ' ');
  if (/<<|^ *(?:for|while|if|case) |\{\s*$/m.test(script)) return [];
  const prompted = /^ *\$ /m.test(script);
  const setUp: string[] = [];
  const commands: string[] = [];
  for (const line of script.split('\n').filter((written) => !prompted || /^\s*\$ /.test(written))) {
    const command = line.replace(/^\s*\$ |(?:^|\s)#[^"']*$|^\s*#.*/g, '').trim();
    if (/^(?:cd|export|source|\.) [^&;]+$|^\w+=\S+$/.test(command)) setUp.push(command);
    else if (command) commands.push([...setUp, command].join(' && '));
  }
  return commands;
}
