import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';

export interface Problem {
  path: PropertyKey[];
  message: string;
  hint: string;
}

export function notOneOf(kind: string, name: string, known: readonly string[]): Omit<Problem, 'path'> {
  return { message: `There is no ${kind} "${name}".`, hint: suggest(name, known) };
}

/** The nearest right name if one is near, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const nearest = closest(name.toLowerCase(), known);
  const near = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 3);
  return near ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(', ')}.`;
}

/** The schema words its own messages as next steps, so they become the hint. */
export function describeIssues(issues: z.core.$ZodIssue[]): Problem {
  // A misspelt key also leaves the right one missing, and the spelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  const { path, message: hint } = issue;
  const where = path.join('.');
  if (issue.code === 'unrecognized_keys') {
    const key = issue.keys[0]!;
    const kind = where === 'roles' || where === 'prompts' ? 'role' : 'key';
    return { path: [...path, key], message: `Unknown ${kind} "${key}"${where && ` under ${where}`}.`, hint };
  }
  if (issue.input === undefined) return { path, message: `${where} is missing.`, hint };
  return { path, message: `${where || 'The configuration'} cannot be ${JSON.stringify(issue.input)}.`, hint };
}
