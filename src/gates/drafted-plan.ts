import { posix } from 'node:path';
import type { ChangedFile } from '../git/store.ts';
import type { Assumption, DraftedPlan, DraftedTask } from '../model/drafting.ts';
import { GreenlitError } from '../model/errors.ts';
import { type Guardrail, GUARDRAILS_FILE } from '../model/guardrails.ts';
import { parsePlan } from '../plans/index.ts';
import { renderPlan } from '../plans/writing/render.ts';
import { Places } from './guardrails/places.ts';

export interface Ground {
  paths: readonly string[];
  guardrails: Guardrail[];
  /** The assumptions that the planner was given. */
  owed: Assumption[];
}

const NOT_A_PATH = /^[/~]|(?:^|\/)\.(?:\.|git)(?:\/|$)|[`\\\p{C}\u2028\u2029]/u;

/** Why a plan could not be run as it is reported. */
export function faultsOfDraft(draft: DraftedPlan, ground: Ground): string[] {
  const faults = [...numbering(draft), ...assumptions(draft, ground.owed)];
  if (faults.length === 0) faults.push(...files(draft.tasks, ground));
  return faults.length > 0 ? faults : misreadings(draft);
}

function numbering({ tasks }: DraftedPlan): string[] {
  if (tasks.some(({ id }, at) => id !== String(at + 1))) return ['Number the tasks 1, 2, 3 and so on, in order.'];
  return tasks.flatMap(({ id, dependsOn }, at) =>
    dependsOn
      .filter((need) => !tasks.slice(0, at).some((earlier) => earlier.id === need))
      .map((need) => `Task ${id} depends on ${need}, which is not an earlier task.`),
  );
}

function assumptions({ tasks, assumptions: given }: DraftedPlan, owed: Assumption[]): string[] {
  const ids = given.map(({ id }) => id);
  return [
    ...owed
      .filter(({ id }) => !ids.includes(id))
      .map(({ id }) => `Assumption ${id} is missing. Say which tasks rest on it.`),
    ...ids.filter((id, at) => ids.indexOf(id) !== at).map((id) => `Two assumptions have the id ${id}.`),
    ...given.flatMap(({ id, tasks: resting }) =>
      resting
        .filter((task) => !tasks.some((each) => each.id === task))
        .map((task) => `Assumption ${id} names task ${task}, which does not exist.`),
    ),
  ];
}

function files(tasks: DraftedTask[], { paths, guardrails }: Ground): string[] {
  const places = new Places(paths);
  const present = new Set(paths);
  const planned = new Set<string>();
  return tasks.flatMap(({ id, files: listed }) => {
    const faults = listed.flatMap(({ path, action }) => {
      if (NOT_A_PATH.test(path) || posix.normalize(path) !== path)
        return `Task ${id} lists ${JSON.stringify(path)}, which is not a plain path from the repository's root.`;
      const exists = present.has(path) || planned.has(path);
      if (!exists && action !== 'create' && action !== 'test')
        return `Task ${id} is to ${action} ${path}, which is not a file of the repository or of an earlier task.`;
      if (action === 'read') return [];
      planned.add(path);
      const status: ChangedFile['status'] = action === 'delete' ? 'deleted' : exists ? 'modified' : 'added';
      const rule = places.ruleAgainst(guardrails, { path, status });
      return rule ? `Task ${id} changes ${path}, against ${GUARDRAILS_FILE}:${rule.line}: "${rule.text}"` : [];
    });
    return listed.every(({ action }) => action === 'read') ? [...faults, `Task ${id} changes no file.`] : faults;
  });
}

/** Titles and paths stand outside the fences, so the file is read back as a run would read it. */
function misreadings(draft: DraftedPlan): string[] {
  try {
    const { tasks } = parsePlan(renderPlan({ goal: '', draft, research: [], answers: [] }), 'plan');
    return draft.tasks.flatMap(({ id, files: listed, dependsOn }, at) => {
      const read = tasks[at];
      const holds =
        read?.id === id &&
        !read.done &&
        read.commands.length === 0 &&
        String(read.files.map(({ path }) => path)) === String([...new Set(listed.map(({ path }) => path))]) &&
        dependsOn.every((need) => read.needs.some((each) => each.id === need));
      return holds ? [] : `Task ${id} would not be read back as you gave it. Give it a plain title and plain paths.`;
    });
  } catch (error) {
    if (!(error instanceof GreenlitError)) throw error;
    return [`The plan could not be read back: ${error.message}`];
  }
}
