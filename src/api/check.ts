import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { assignmentFor, assignRoles, isInstalled } from '../agents/assign.ts';
import { readGuardrails } from '../config/guardrails/index.ts';
import { checkoutReader, type ReadText } from '../config/checkout.ts';
import { loadConfig, parseProfile } from '../config/index.ts';
import { researchPolicy } from '../config/research.ts';
import { type Survey, surveySandbox } from '../containment/sandbox.ts';
import { databaseTags, tagNotices } from '../data/tags.ts';
import { type Commands } from '../gates/commands.ts';
import { Repository } from '../git/repository.ts';
import { requireSigning } from '../git/signing.ts';
import type { Assignment, Config } from '../model/config.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Guardrail } from '../model/guardrails.ts';
import type { Plan } from '../model/plan.ts';
import { type Role } from '../model/roles.ts';
import type { Staffing } from '../plans/forecast.ts';
import { parsePlan, readPlan } from '../plans/index.ts';
import { digest } from '../process/digest.ts';
import { readRootFiles, ROOT_FILES, type RootFiles } from './root-files.ts';
import { withRememberedAnswer } from './second-agent.ts';
import { suppliedContract } from './supplied-contract.ts';
import { commandsAt } from './project-commands.ts';
import { castOf, rolesOf, staffingOf } from './staffing.ts';

const READ_FROM_CHECKOUT = ['greenlit.yaml', ...ROOT_FILES];

export interface CheckOptions {
  plan?: string;
  /** The plan itself, as from stdin. Then `plan` is not read. */
  planText?: string;
  /** The file name that `planText` is kept under, which also names the run. */
  planName?: string;
  cwd?: string;
  agent?: string;
  profile?: string;
  contract?: string;
}

/** A plan that a command made. With one, `plan` only names the run. */
export interface MadePlan {
  plan: Plan;
  /** The commit to start from, in place of HEAD. */
  start?: string;
  /** Reads the settings, in place of the checkout. */
  read?: ReadText;
}

export interface CheckResult {
  plan?: Plan;
  commands?: Commands;
  agents?: Partial<Record<Role, Assignment>>;
  guardrails?: Guardrail[];
  staffing?: Staffing;
  /** Why each task that touches a database is tagged so, by its id. */
  databaseTasks?: Record<string, string>;
  /** Each of these would stop a run. */
  problems: GreenlitError[];
  notices: string[];
}

export interface Inspection extends CheckResult {
  repository?: Repository;
  head?: string;
  config?: Config;
  rootFiles?: RootFiles;
  survey?: Survey;
  uncommitted?: string[];
  /** From the repository's root, or absolute when the plan lies outside it. */
  planPath?: string;
}

/** Reads the plan and finds all that the machine lacks. Calls no agent and changes nothing. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  const { plan, commands, agents, staffing, databaseTasks, problems, notices, rootFiles } = await inspect(options);
  return {
    plan,
    commands,
    agents,
    staffing,
    databaseTasks,
    guardrails: readGuardrails(rootFiles?.guardrails).rules,
    problems,
    notices,
  };
}

export async function inspect({
  cwd = process.cwd(),
  plan: path,
  planText,
  planName = 'stdin',
  agent,
  contract,
  profile = contract === undefined ? undefined : 'contract',
  made,
}: CheckOptions & { made?: MadePlan }): Promise<Inspection> {
  const found: Inspection = { problems: [], notices: [] };
  const attempt = async <T>(find: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await find();
    } catch (error) {
      if (!(error instanceof GreenlitError)) throw error;
      found.problems.push(error);
      return undefined;
    }
  };

  const opening = Repository.open(cwd);
  opening.catch(() => {});
  if (made) found.plan = made.plan;
  else if (planText !== undefined) found.plan = await attempt(() => parsePlan(planText, 'stdin'));
  else if (path !== undefined) found.plan = await attempt(() => readPlan(resolve(cwd, path), { shownAs: path }));
  found.notices.push(...(found.plan?.notes ?? []));
  const repository = (found.repository = await attempt(() => opening));
  if (!repository) return found;
  const { root } = repository;
  const read = made?.read ?? checkoutReader(root);
  if (made) found.planPath = path;
  else if (planText !== undefined)
    found.planPath = join(repository.gitDir, 'greenlit', 'plans', digest(planText), planName);
  else if (found.plan) found.planPath = pathFrom(root, resolve(cwd, path!));

  const uncommitted = repository.uncommittedPaths().catch((): string[] => []);
  const head = (found.head = made?.start ?? (await attempt(() => repository.head())));
  if (!found.plan?.judgeOnly) {
    await attempt(() => repository.requireIdentity().then(() => requireSigning(repository)));
    await attempt(() => repository.requireRoomForBranches());
  }
  const loaded = await attempt(async () => ({
    ...(await withRememberedAnswer(await loadConfig(root, read), repository)),
    ...(profile !== undefined && { profile: parseProfile(profile) }),
  }));
  const config = (found.config = loaded && (await attempt(() => assignRoles(loaded, { root, agent }))));
  if (config) found.agents = Object.fromEntries(rolesOf(config).map((role) => [role, assignmentFor(config, role)]));
  if (loaded) found.staffing = staffingOf(loaded);
  const second = found.agents?.['cross-reviewer']?.agent;
  if (config && second && !isInstalled(config, second, root))
    found.notices.push(`The cross-reviewer "${second}" was not found, so its reviews will be skipped.`);
  if (head && loaded) found.commands = await attempt(() => commandsAt(repository, head, loaded, found.plan));

  if (config) found.survey = await surveySandbox(config.sandbox, castOf(config));
  found.notices.push(...(found.survey?.notices ?? []));

  if (found.plan) {
    found.databaseTasks = databaseTags(found.plan.tasks, loaded?.database);
    found.notices.push(...tagNotices(found.plan.tasks, loaded?.database));
  }

  found.rootFiles = await readRootFiles(read);
  const { plan } = found;
  if (config && plan)
    found.rootFiles.contract = await attempt(() => suppliedContract(contract, { config, plan, root, cwd }));
  if (loaded) found.notices.push(...researchNotices(loaded, found.rootFiles));
  if (found.rootFiles.smoke === undefined)
    found.notices.push('There is no smoke_test.sh, so nothing tries the real connections.');

  const left = (await uncommitted).filter((file) => file !== found.planPath && !READ_FROM_CHECKOUT.includes(file));
  found.uncommitted = left;
  if (head && left.length > 0 && !found.plan?.judgeOnly) {
    const sample = `${left.slice(0, 3).join(', ')}${left.length > 3 ? ` and ${left.length - 3} more` : ''}`;
    found.notices.push(`A run starts from HEAD, without your uncommitted changes (${sample}). They stay untouched.`);
  }
  return found;
}

function researchNotices(config: Config, rootFiles: RootFiles): string[] {
  const { policy, notices } = researchPolicy(config, rootFiles.researchPolicy);
  const but = policy.deny.length > 0 ? `, and never ${policy.deny.join(', ')}` : '';
  return [...(policy.allow.length > 0 ? [`A researcher may use ${policy.allow.join(', ')}${but}`] : []), ...notices];
}

export function pathFrom(root: string, path: string): string {
  const real = realpathSync(path);
  const inside = relative(realpathSync(root), real);
  return inside.startsWith('../') || isAbsolute(inside) ? real : inside;
}
