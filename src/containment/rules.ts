import { dirname } from 'node:path';
import { isWithin } from './paths.ts';

export interface Rule {
  /** A real path. The rule covers all below it too, except where a deeper rule says otherwise. */
  path: string;
  access: 'write' | 'read' | 'none';
  /** What is shown in the path's place, where a sandbox can do that. */
  standIn?: string;
}

/** Shallow paths first. Of two rules for one path the later holds. What no rule covers is read-only. */
export function ordered(rules: Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}

/** The deepest of these ordered rules that lies above the path. */
export const ruleAbove = (rules: Rule[], path: string): Rule | undefined =>
  rules.findLast((rule) => rule.path !== path && isWithin(path, rule.path));

/** Writable folders on the way to a guarded path. Renaming one would let another folder take that path. */
export function foldersToPin(rules: Rule[]): string[] {
  const folders = rules.flatMap(({ path, access, standIn }) => {
    const above = ruleAbove(rules, path);
    if ((access === 'write' && !standIn) || above?.access !== 'write' || above.standIn) return [];
    const between = [];
    for (let folder = dirname(path); folder !== above.path; folder = dirname(folder)) between.push(folder);
    return between;
  });
  return [...new Set(folders)];
}
