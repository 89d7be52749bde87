import { OPEN_ASSUMPTION } from '../model/drafting.ts';
import type { Task } from '../model/plan.ts';
import { absentFrom, isPlaceholder } from './integrity/expected-files.ts';

const JOINED = String.raw`[A-Z][A-Z0-9]*_[A-Z0-9_]+`;
/** A line that lists them: "Env: A_B, C_D", "Requires environment variables: …". */
const LISTED = /^[\s>*_-]*(?:(?:required|requires|needs)\s+)?env(?:ironment)?(?:\s+var(?:iable)?s?)?[*_]*:(.*)/gim;
/** One that is given its value, or called optional, need not be set already. Among other words, HTTP is no variable. */
const REQUIRED = new RegExp(
  String.raw`\b(?:${JOINED}|(?<![a-z] )[A-Z]{4,})\b(?!\.\w|\W{0,3}(?:=|optional|default))`,
  'g',
);
/** Sentences that demand some. A task that only reads or documents a variable, or quotes an error, needs no value. */
const DEMANDED = [
  new RegExp(
    String.raw`(?<!["'“\w])((?:${JOINED}|[A-Z]{4,}))\W{0,3}(?:[Ee]nv(?:ironment)? var(?:iable)? )?(?:must|has to|needs to) be (?:set|exported)(?! (?:to|from|by|as)\b)`,
    'g',
  ),
  new RegExp(
    String.raw`^[\s>*_-]*(?:Requires|Needs|Prerequisites?)\W+(?:the )?(?:env(?:ironment)? var(?:iable)?s?\W+)?(${JOINED}\b(?!\.\w)(?:[\x60, ]+(?:and \x60?)?${JOINED}\b(?!\.\w))*)`,
    'gm',
  ),
];

/** The variables that a task says it cannot do without. */
export function namedVariables(text: string): string[] {
  const prose = text.replace(/^ *(`{3,}|~{3,})[^]*?^ *\1/gm, '');
  const lists = [LISTED, ...DEMANDED].flatMap((pattern) => [...prose.matchAll(pattern)].map(([, names]) => names!));
  return [...new Set(lists.flatMap((names) => names.match(REQUIRED) ?? []))];
}

/** The label, with its text after it or fenced below it. A fence elsewhere is passed over whole. */
const ASSUMED = new RegExp(
  String.raw`^ *(\x60{3,}|~{3,})[^]*?^ *\1|^[ >*_-]*${OPEN_ASSUMPTION}[*_]*:[*_]*(.*)(?:\s*^\x60{3}text\n([^]*?)^\x60{3})?`,
  'gim',
);

const assumptionsIn = (text: string): string[] =>
  [...text.matchAll(ASSUMED)]
    .map(([, , inline = '', fenced = '']) => `${inline} ${fenced}`.replace(/\s+/g, ' ').trim())
    .filter((assumption) => !/^(?:none\W*)?$/i.test(assumption));

export interface Ground {
  /** The files that the task starts from. */
  paths(): Promise<readonly string[]>;
  isSet(variable: string): boolean;
}

/** What the user must address before this task is worth a writer's turn. */
export async function unmetConditions(task: Task, { paths, isSet }: Ground): Promise<string[]> {
  const toModify = task.files.filter(({ action, path }) => action === 'modify' && !isPlaceholder(path));
  const present = toModify.length > 0 ? await paths() : [];
  const absent = toModify.filter(({ path }) => absentFrom(present, path));
  return [
    ...absent.map(({ path }) => `The task modifies ${path}, which is not in the commit that it starts from.`),
    ...(absent.length > 0 ? ["Once any task has begun, only a commit to the run's branch reaches this one."] : []),
    ...assumptionsIn(task.text).map((assumption) => `The task rests on an open assumption. ${assumption}`),
    ...namedVariables(task.text)
      .filter((name) => !isSet(name))
      .map((name) => `The task needs the environment variable ${name}, which is not set.`),
  ];
}
