import type { Task } from '../model/plan.ts';
import { absentFrom, isPlaceholder } from './integrity/expected-files.ts';

const NAME = String.raw`[A-Z][A-Z0-9]*_[A-Z0-9_]+|[A-Z]{4,}`;
/** A line that lists them: "Env: A_B, C_D", "Requires environment variables: …". */
const LISTED = /^[\s>*_-]*(?:(?:required|requires|needs)\s+)?env(?:ironment)?(?:\s+var(?:iable)?s?)?[*_]*:(.*)/gim;
/** A sentence that demands one. A task that only reads or documents a variable needs no value for it. */
const DEMANDED = [
  new RegExp(
    String.raw`(${NAME})\W{0,3}(?:[Ee]nv(?:ironment)? var(?:iable)? )?(?:must|has to|needs to) be (?:set|exported)`,
    'g',
  ),
  new RegExp(
    String.raw`^[\s>*_-]*(?:Requires|Needs|Prerequisites?)\W+(?:the )?(?:env(?:ironment)? var(?:iable)?s?\W+)?([A-Z][A-Z0-9]*_[A-Z0-9_]+)`,
    'gm',
  ),
];

/** The variables that a task says it cannot do without. */
export function namedVariables(text: string): string[] {
  const prose = text.replace(/^ *(`{3,}|~{3,})[^]*?^ *\1/gm, '');
  // One that is given its value, or called optional, need not be set already.
  const required = new RegExp(String.raw`\b(?:${NAME})\b(?!\W{0,3}(?:=|optional|default))`, 'g');
  const listed = [...prose.matchAll(LISTED)].flatMap(([, names]) => names!.match(required) ?? []);
  const demanded = DEMANDED.flatMap((pattern) => [...prose.matchAll(pattern)].map(([, name]) => name!));
  return [...new Set([...listed, ...demanded])];
}

export interface Ground {
  /** The files that the task starts from. */
  paths(): Promise<readonly string[]>;
  isSet(variable: string): boolean;
}

/** What the user must address before this task is worth a writer's turn. */
export async function unmetConditions(task: Task, { paths, isSet }: Ground): Promise<string[]> {
  const toModify = task.files.filter(({ action, path }) => action === 'modify' && !isPlaceholder(path));
  const present = toModify.length > 0 ? await paths() : [];
  return [
    ...toModify
      .filter(({ path }) => absentFrom(present, path))
      .map(({ path }) => `The task modifies ${path}, which is not in the commit that it starts from.`),
    ...namedVariables(task.text)
      .filter((name) => !isSet(name))
      .map((name) => `The task needs the environment variable ${name}, which is not set.`),
  ];
}
