import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assignmentFor, DETECTED, isInstalled } from '../agents/assign.ts';
import { replaceFile } from '../git/replace-file.ts';
import type { Repository } from '../git/repository.ts';
import type { Config } from '../model/config.ts';

/** Asks whether this agent may review every task. No answer leaves the question for another time. */
export type Offer = (agent: string) => Promise<boolean | undefined>;

type Place = Pick<Repository, 'root' | 'gitDir'>;

const answerFile = ({ gitDir }: Place): string => join(gitDir, 'greenlit', 'cross-reviewer');

/** An installed agent of another make than the writer's. `config` has had its roles assigned. */
export function findSecondAgent(config: Config, root: string): string | undefined {
  const writer = config.agents[assignmentFor(config, 'implementer').agent]!;
  return DETECTED.find((name) => config.agents[name]!.type !== writer.type && isInstalled(config, name, root));
}

/** Offers a second agent unless the user has already decided, and remembers the answer: the agent, or `none`. */
export async function offerSecondAgent(config: Config, place: Place, offer: Offer): Promise<string | undefined> {
  const agent = config.roles['cross-reviewer'] === undefined ? findSecondAgent(config, place.root) : undefined;
  const accepted = agent === undefined ? undefined : await offer(agent);
  if (accepted === undefined) return undefined;
  const answer = accepted ? agent! : 'none';
  replaceFile(answerFile(place), `${answer}\n`);
  return answer;
}

/** greenlit.yaml wins over the remembered answer. */
export function withRememberedAnswer(config: Config, place: Place): Config {
  if (config.roles['cross-reviewer'] !== undefined || !existsSync(answerFile(place))) return config;
  const agent = readFileSync(answerFile(place), 'utf8').trim();
  return { ...config, roles: { ...config.roles, 'cross-reviewer': DETECTED.includes(agent) ? { agent } : 'none' } };
}
