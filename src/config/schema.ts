import * as z from 'zod';
import { PROFILE_NAMES } from '../model/profiles.ts';
import { sourceAddress, toolAddress } from '../model/research.ts';
import { PIPELINE_ROLES, ROLES } from '../model/roles.ts';
import { database } from './database.ts';
import { toolNamed } from './research.ts';
import { choice, count, duration, section, sectionOf, shellCommand, text } from './values.ts';

const COMMAND_HINT = 'List the program and its arguments, as in [node, agent.mjs].';
const BUDGET_HINT = 'Give a number of US dollars above zero, such as 20.';
const PATHS_HINT = 'List files or folders, as in [~/.cache/tool, /srv/data].';
const GLOB_HINT = 'Give a glob, or a list of globs, such as [.env, "config/*.local.json"].';

const model = text("Give the model's name as text.").optional();

const agent = section({
  type: choice(['claude', 'codex', 'command']),
  command: z
    .array(z.string('Put quotes around this argument.'), COMMAND_HINT)
    .refine(([program]) => Boolean(program), COMMAND_HINT)
    .optional(),
  model,
}).superRefine(({ type, command }, context) => {
  if (type === 'command' && !command)
    context.addIssue({ code: 'custom', path: ['command'], input: undefined, message: COMMAND_HINT });
});

const assignment = z
  .preprocess(
    (value) => (typeof value === 'string' ? { agent: value } : value),
    section({ agent: text('Name an agent, such as claude or codex.'), model }),
  )
  .transform((value) => (value.agent === 'none' ? ('none' as const) : value));

const roles = sectionOf(['default', ...ROLES], assignment).superRefine((assigned, context) => {
  for (const role of PIPELINE_ROLES) {
    const key = assigned[role] ? role : 'default';
    if (assigned[key] !== 'none') continue;
    context.addIssue({
      code: 'custom',
      path: [key],
      input: 'none',
      message: `Name an agent: a run needs its ${role}.`,
    });
  }
});

const limits = section({
  rounds: count(0).default(5),
  agentTimeout: duration.prefault('60m'),
  idleTimeout: duration.prefault('10m'),
  testTimeout: duration.prefault('30m'),
  crossTimeout: duration.prefault('120s'),
  providerWait: duration.prefault('6h'),
  budgetTokens: count(1).optional(),
  budgetUsd: z.number(BUDGET_HINT).positive(BUDGET_HINT).optional(),
}).transform(({ agentTimeout, idleTimeout, testTimeout, crossTimeout, providerWait, ...rest }) => ({
  ...rest,
  agentTimeoutMs: agentTimeout,
  idleTimeoutMs: idleTimeout,
  testTimeoutMs: testTimeout,
  crossTimeoutMs: crossTimeout,
  providerWaitMs: providerWait,
}));

const sandbox = section({
  enabled: z.boolean('Write true or false.').default(true),
  writable: z.array(text(PATHS_HINT), PATHS_HINT).default([]),
});

const SOURCE_HINT = 'List hosts or URLs, as in [nodejs.org, https://example.com/docs].';
const TOOL_HINT = 'List tools as server.tool, where the server is one of research.servers.';
const SERVER_HINT =
  'Give each server a name of lower-case letters, digits and dashes, and a "command" list or a "url".';

const research = section({
  sources: z.array(text(SOURCE_HINT).refine(sourceAddress, SOURCE_HINT), SOURCE_HINT).default([]),
  tools: z.array(text(TOOL_HINT), TOOL_HINT).default([]),
  servers: z
    .record(
      z.string().regex(/^[a-z\d]+(?:[_-][a-z\d]+)*$/),
      z.union([section({ command: z.array(z.string()).min(1) }), section({ url: z.url() })], SERVER_HINT),
      SERVER_HINT,
    )
    .default({}),
}).superRefine(({ tools, servers }, context) => {
  const names = Object.keys(servers);
  for (const [at, tool] of tools.entries()) {
    if (names.some((name) => toolNamed(tool, names)?.startsWith(toolAddress(name)))) continue;
    context.addIssue({ code: 'custom', path: ['tools', at], input: tool, message: TOOL_HINT });
  }
});

const TAKEN_NAME =
  /^(red|tests?|build|typecheck|lint|integrity|merge|smoke|data|pre-flight|task-commands|spec|quality|cross|integration|validation-\d+|.*-review)$/;

/** Things that the user adds. Each name becomes a gate's, and part of a file's. */
const named = <Value extends z.ZodType>(value: Value, hint: string): z.ZodDefault<z.ZodRecord<z.ZodString, Value>> =>
  z
    .record(z.string(), value, hint)
    .superRefine((added, context) => {
      for (const name of Object.keys(added).filter((each) => TAKEN_NAME.test(each) || !/^[a-z][\w-]*$/i.test(each))) {
        const message = "Choose a name of letters, digits and dashes that none of greenlit's own gates has.";
        context.addIssue({ code: 'custom', path: [name], input: name, message });
      }
    })
    .default({});

/** A new key is one line here and one in `Config`. Each message is worded as the user's next step. */
export const settingsSchema = section({
  agents: z.record(z.string(), agent, 'Write each agent under its name, with a "type".').default({}),
  roles: roles.default({}),
  profile: choice(PROFILE_NAMES).default('default'),
  contract: text('Give the path of a Markdown file.').optional(),
  strictness: choice(['lenient', 'normal', 'strict']).default('normal'),
  gates: named(shellCommand, 'Write each command under a name, as in "audit: npm audit".'),
  reviewers: named(
    section({
      prompt: text('Give the path of a file that says what it looks for.'),
      agent: text('Name an agent.').optional(),
      model,
    }),
    'Write each reviewer under its name, with a "prompt".',
  ),
  test: shellCommand.optional(),
  build: shellCommand.optional(),
  typecheck: shellCommand.optional(),
  lint: shellCommand.optional(),
  report: text('Give a glob of JUnit or TAP files, such as "reports/*.xml".').optional(),
  acceptFailures: z.boolean('Write true or false.').default(false),
  testJobs: count(1).optional(),
  setup: shellCommand.optional(),
  notify: shellCommand.optional(),
  copy: z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(text(GLOB_HINT), GLOB_HINT))
    .default([]),
  prompts: sectionOf(ROLES, text('Give the path of a file that holds the text.')).default({}),
  sandbox: sandbox.prefault({}),
  database: database.optional(),
  research: research.optional(),
  jobs: count(1).default(5),
  limits: limits.prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;
