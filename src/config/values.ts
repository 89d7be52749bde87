import * as z from 'zod';
import { suggest } from './problems.ts';

/** Keys and their values. Any other key is refused, with the nearest right one. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? suggest(issue.keys[0]!, keys)
        : `Write "key: value" lines, with keys from: ${keys.join(', ')}.`,
  });
}

/** A section whose keys are optional and all take the same kind of value. */
export function sectionOf<Key extends string, Value>(
  keys: readonly Key[],
  value: z.ZodType<Value>,
): z.ZodType<Partial<Record<Key, Value>>> {
  const shape = Object.fromEntries(keys.map((key) => [key, value.optional()]));
  return section(shape) as z.ZodType as z.ZodType<Partial<Record<Key, Value>>>;
}

export function choice<const Names extends readonly string[]>(names: Names): z.ZodType<Names[number]> {
  return z.enum(names, { error: ({ input }) => suggest(String(input ?? 'missing value'), names) });
}

export const text = (hint: string): z.ZodString => z.string(hint).trim().min(1, hint);

export const shellCommand = text('Give one shell command as text, in quotes if YAML would read it as something else.');

export function count(least: number): z.ZodNumber {
  const hint = `Give a whole number, ${least} or more.`;
  return z.number(hint).int(hint).min(least, hint);
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)\s*(ms|s|m|h)\s*/g;
/** Node fires a longer timer at once. */
const LONGEST_HOURS = 596;

/** In milliseconds. */
export const duration = z.unknown().transform((input, context) => {
  const refuse = (message: string): never => {
    context.issues.push({ code: 'custom', input, message });
    return z.NEVER;
  };
  const written = String(input).trim();
  if (/^[\d.]+$/.test(written))
    return refuse(`A bare number is ambiguous. Add a unit: ${written}s, ${written}m or ${written}h.`);
  if (written.replace(DURATION_PART, '') !== '') return refuse('Write a duration like 90s, 10m, 2h or 1h30m.');
  const parts = [...written.matchAll(DURATION_PART)];
  const ms = Math.round(parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!]!, 0));
  return ms > 0 && ms <= LONGEST_HOURS * UNIT_MS.h!
    ? ms
    : refuse(`Give a duration above zero and at most ${LONGEST_HOURS}h.`);
});
