import type { Assignment, Config } from '../model/config.ts';
import { GreenlitError } from '../model/errors.ts';
import { type Role, rolesNeeded } from '../model/roles.ts';
import { findProgram } from '../process/find-program.ts';
import { programName } from './program.ts';

/** In order of preference. */
export const DETECTED = ['claude', 'codex'];

export const isInstalled = (config: Config, agent: string, root: string): boolean =>
  Boolean(findProgram(programName(config.agents[agent]!), root));

/** Never `roles.default`: code goes to a second vendor only when the user has named it. */
export const hasCrossReviewer = ({ roles }: Config): boolean => (roles['cross-reviewer'] ?? 'none') !== 'none';

/** Settles `roles.default`, and checks that every role of the pipeline has an agent that can start. Runs no program. */
export function assignRoles(config: Config, options: { root: string; agent?: string }): Config {
  const installed = (name: string): boolean => isInstalled(config, name, options.root);
  const roles = { ...config.roles };
  // The configured default's model belongs to its agent, so it is kept only when --agent names the same one.
  if (options.agent !== undefined && (roles.default === 'none' || roles.default?.agent !== options.agent)) {
    roles.default = { agent: options.agent };
  }
  const detected = roles.default ? undefined : DETECTED.find(installed);
  if (detected) roles.default = { agent: detected };
  const settled = { ...config, roles };

  for (const choice of Object.values(roles)) if (choice !== 'none') requireKnown(config, choice.agent);
  const used: Role[] = [
    ...rolesNeeded(config.profile),
    ...(typeof roles['pre-flight'] === 'object' ? ['pre-flight' as const] : []),
  ];
  const needed = [
    ...used.map((role) => ({ role, ...assignmentFor(settled, role) })),
    ...Object.entries(config.reviewers).map(([name, added]) => ({
      role: `reviewer "${name}"`,
      ...assignmentFor(settled, 'quality-reviewer', added),
    })),
  ];
  for (const each of needed) requireInstalled(config, each, options.root);
  return settled;
}

export function requireInstalled(config: Config, { role, agent }: { role: string; agent: string }, root: string): void {
  if (isInstalled(config, agent, root)) return;
  const program = programName(config.agents[agent]!);
  throw new GreenlitError('no-agent', `The ${role} is the agent "${agent}", but "${program}" was not found.`, {
    hint: `Install it and put it on PATH, or give its path as agents.${agent}.command in greenlit.yaml.`,
  });
}

export function assignmentFor(config: Config, role: Role, instead: Partial<Assignment> = {}): Assignment {
  const { roles } = config;
  const usual = roles[role] ?? (role === 'fixer' ? roles.implementer : undefined) ?? roles.default;
  const choice: typeof usual = instead.agent === undefined ? usual : { agent: instead.agent };
  if (!choice) {
    throw new GreenlitError('no-agent', 'No coding agent was found: neither claude nor codex is on PATH.', {
      hint: 'Install Claude Code or Codex and sign in, or name an agent under agents and roles in greenlit.yaml.',
    });
  }
  if (choice === 'none') {
    throw new GreenlitError('bad-config', `The ${role} is set to none, but a run cannot do without it.`, {
      hint: `Set roles.${role} to an agent in greenlit.yaml.`,
    });
  }
  const model = instead.model ?? choice.model ?? config.agents[choice.agent]?.model;
  return model === undefined ? { agent: choice.agent } : { agent: choice.agent, model };
}

function requireKnown(config: Config, name: string): void {
  if (Object.hasOwn(config.agents, name)) return;
  throw new GreenlitError('bad-config', `There is no agent named "${name}".`, {
    hint: `Use one of ${Object.keys(config.agents).join(', ')}, or add it under agents in greenlit.yaml.`,
  });
}
