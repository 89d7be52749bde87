import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Config } from '../model/config.ts';
import { GreenlitError } from '../model/errors.ts';
import { ROLES } from '../model/roles.ts';
import { describeIssues, notOneOf } from './problems.ts';
import { PROFILES, type Settings, settingsSchema } from './schema.ts';
import { CONFIG_FILE, type ConfigSource, parseSource } from './source.ts';

/** Reads `greenlit.yaml` at the repository's root. Without one, every key has its default. */
export async function loadConfig(root: string): Promise<Config> {
  const source = parseSource(await readConfigText(root));
  const parsed = settingsSchema.safeParse(source.value, { reportInput: true });
  if (!parsed.success) throw source.fault(describeIssues(parsed.error.issues));
  const settings = parsed.data;
  const agents: Config['agents'] = { claude: { type: 'claude' }, codex: { type: 'codex' }, ...settings.agents };
  checkAssignments(settings.roles, Object.keys(agents), source);
  return { ...settings, agents, prompts: await readPrompts(settings.prompts, root, source) };
}

export function parseProfile(name: string): Config['profile'] {
  const profile = PROFILES.find((known) => known === name);
  if (profile) return profile;
  const { message, hint } = notOneOf('profile', name, PROFILES);
  throw new GreenlitError('usage', message, { hint });
}

async function readConfigText(root: string): Promise<string> {
  if (existsSync(join(root, 'greenlit.yml'))) {
    throw new GreenlitError('bad-config', `Settings are read from ${CONFIG_FILE}, not greenlit.yml.`, {
      hint: `Rename it, or move its settings into ${CONFIG_FILE} and delete it.`,
      place: { file: 'greenlit.yml' },
    });
  }
  return readFile(join(root, CONFIG_FILE), 'utf8').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT') return '';
    throw new GreenlitError('bad-config', `The configuration cannot be read (${cause.code}).`, {
      hint: 'Check that it is a file which you have the right to read.',
      place: { file: CONFIG_FILE },
      cause,
    });
  });
}

function checkAssignments(roles: Settings['roles'], agents: string[], source: ConfigSource): void {
  for (const [role, assignment] of Object.entries(roles)) {
    if (assignment === 'none' || agents.includes(assignment.agent)) continue;
    const { message, hint } = notOneOf('agent', assignment.agent, agents);
    throw source.fault({
      path: ['roles', role, 'agent'],
      message: `roles.${role}: ${message}`,
      hint: `${hint} Others are defined under "agents".`,
    });
  }
}

async function readPrompts(paths: Settings['prompts'], root: string, source: ConfigSource): Promise<Config['prompts']> {
  const prompts: Config['prompts'] = {};
  for (const role of ROLES) {
    const path = paths[role];
    if (path === undefined) continue;
    const text = await readFile(resolve(root, path), 'utf8').catch((cause: NodeJS.ErrnoException) => {
      const problem = cause.code === 'ENOENT' ? 'does not exist' : `cannot be read (${cause.code})`;
      throw source.fault({
        path: ['prompts', role],
        message: `prompts.${role}: the file "${path}" ${problem}.`,
        hint: "Give the path of a text file, relative to the repository's root.",
      });
    });
    prompts[role] = text.trim();
  }
  return prompts;
}
