import { z } from 'zod';
import { duration, section, shellCommand, text } from './values.ts';

const VARIABLE_HINT = 'Give the name of an environment variable, such as RATES_DB_URL, and not its value.';
const PASSWORD_HINT = 'Agents can read this file. Put the URL in an environment variable, and name that as "variable".';
const GLOB_HINT = 'List globs, as in ["db/changes/*.sql"].';

/** Refuses a value without repeating it. */
const secret = (accepts: (value: string) => boolean, hint: (value: unknown) => string): z.ZodType<string> =>
  z.unknown().transform((value, context) => {
    if (typeof value === 'string' && accepts(value.trim())) return value.trim();
    context.issues.push({ code: 'custom', input: '[masked]', message: hint(value) });
    return z.NEVER;
  });

const holdsPassword = (value: unknown): boolean => /:\/\/[^/]*:.*@|password=/i.test(String(value));

export const database = section({
  connection: secret(
    (value) => value !== '' && !holdsPassword(value),
    (value) => (holdsPassword(value) ? PASSWORD_HINT : "Give a SQLite file's path, or a postgres:// or mysql:// URL."),
  )
    .transform((value) => () => value)
    .optional(),
  variable: secret(
    (value) => /^[a-z_]\w*$/i.test(value),
    () => VARIABLE_HINT,
  ).optional(),
  apply: shellCommand.optional(),
  backup: shellCommand.optional(),
  restore: shellCommand.optional(),
  migrations: z.array(text(GLOB_HINT), GLOB_HINT).optional(),
  tasks: z.record(z.string(), z.boolean('Write true or false.'), 'Write task ids, as in "3: true".').default({}),
  queryTimeout: duration.prefault('30s'),
})
  .superRefine(({ connection, variable, apply, backup, restore }, context) => {
    const refuse = (key: string, message: string, input?: string): void =>
      context.addIssue({ code: 'custom', path: [key], input, message });
    if (connection && variable) refuse('variable', 'Give "connection" or "variable", not both.', variable);
    if ((connection ?? variable) && !apply) refuse('apply', 'Give the command that applies a migration or script.');
    if (apply && !(connection ?? variable)) refuse('connection', 'Name the database as "connection" or "variable".');
    if (backup && !restore) refuse('restore', 'Give the command that puts your backup back.');
  })
  .transform(({ queryTimeout, ...rest }) => ({ ...rest, queryTimeoutMs: queryTimeout }));
