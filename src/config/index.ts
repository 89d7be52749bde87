import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../model/config.ts';
import { GreenlitError } from '../model/errors.ts';
import { PROFILE_NAMES } from '../model/profiles.ts';
import { ROLES } from '../model/roles.ts';
import { checkoutReader, type ReadText } from './checkout.ts';
import { describeIssues, notOneOf } from './problems.ts';
import { type Settings, settingsSchema } from './schema.ts';
import { CONFIG_FILE, type ConfigSource, parseSource } from './source.ts';

/** Reads `greenlit.yaml` at the repository's root. Without one, every key has its default. */
export async function loadConfig(root: string, read: ReadText = checkoutReader(root)): Promise<Config> {
  const source = parseSource((await readConfigText(root, read)) ?? '');
  const parsed = settingsSchema.safeParse(source.value, { reportInput: true });
  if (!parsed.success) throw source.fault(describeIssues(parsed.error.issues));
  const settings = parsed.data;
  const agents: Config['agents'] = { claude: { type: 'claude' }, codex: { type: 'codex' }, ...settings.agents };
  checkAssignments(settings, Object.keys(agents), source);
  return { ...settings, agents, ...(await readPrompts(settings, read, source)) };
}

export function parseProfile(name: string): Config['profile'] {
  const profile = PROFILE_NAMES.find((known) => known === name);
  if (profile) return profile;
  const { message, hint } = notOneOf('profile', name, PROFILE_NAMES);
  throw new GreenlitError('usage', message, { hint });
}

async function readConfigText(root: string, read: ReadText): Promise<string | undefined> {
  if (existsSync(join(root, 'greenlit.yml'))) {
    throw new GreenlitError('bad-config', `Settings are read from ${CONFIG_FILE}, not greenlit.yml.`, {
      hint: `Rename it, or move its settings into ${CONFIG_FILE} and delete it.`,
      place: { file: 'greenlit.yml' },
    });
  }
  return read(CONFIG_FILE).catch((cause: NodeJS.ErrnoException) => {
    throw new GreenlitError('bad-config', `The configuration cannot be read (${cause.code}).`, {
      hint: 'Check that it is a file which you have the right to read.',
      place: { file: CONFIG_FILE },
      cause,
    });
  });
}

function checkAssignments({ roles, reviewers }: Settings, agents: string[], source: ConfigSource): void {
  for (const [key, assignments] of Object.entries({ roles, reviewers })) {
    for (const [name, assignment] of Object.entries<'none' | { agent?: string }>(assignments)) {
      if (assignment === 'none' || assignment.agent === undefined || agents.includes(assignment.agent)) continue;
      const { message, hint } = notOneOf('agent', assignment.agent, agents);
      throw source.fault({
        path: [key, name, 'agent'],
        message: `${key}.${name}: ${message}`,
        hint: `${hint} Others are defined under "agents".`,
      });
    }
  }
}

async function readPrompts(
  settings: Settings,
  readText: ReadText,
  source: ConfigSource,
): Promise<Pick<Config, 'prompts' | 'reviewers'>> {
  const read = async (file: string, ...path: string[]): Promise<string> => {
    const refuse = (problem: string): never => {
      throw source.fault({
        path,
        message: `${path.join('.')}: the file "${file}" ${problem}.`,
        hint: "Give the path of a text file, relative to the repository's root.",
      });
    };
    const text = await readText(file).catch((cause: NodeJS.ErrnoException) => refuse(`cannot be read (${cause.code})`));
    return text?.trim() ?? refuse('does not exist');
  };
  const prompts: Config['prompts'] = {};
  for (const role of ROLES) {
    const file = settings.prompts[role];
    if (file !== undefined) prompts[role] = await read(file, 'prompts', role);
  }
  const reviewers: Config['reviewers'] = {};
  for (const [name, reviewer] of Object.entries(settings.reviewers)) {
    reviewers[name] = { ...reviewer, prompt: await read(reviewer.prompt, 'reviewers', name, 'prompt') };
  }
  return { prompts, reviewers };
}
