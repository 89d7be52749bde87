import { assignmentFor, hasCrossReviewer } from '../agents/assign.ts';
import { type Cast } from '../containment/sandbox.ts';
import type { Config } from '../model/config.ts';
import { PROFILES, type Profile } from '../model/profiles.ts';
import { hasShell, type Role, rolesNeeded } from '../model/roles.ts';
import type { Staffing } from '../plans/forecast.ts';

/** The spec, the evidence and the verdict. */
const PROOF_TURNS = 3;

export const rolesOf = (config: Config): Role[] => [
  ...rolesNeeded(config.profile),
  ...(hasCrossReviewer(config) ? (['cross-reviewer'] as const) : []),
];

export function staffingOf(config: Config): Staffing {
  const { judges, preFlightsDependents, proofLoop }: Profile = PROFILES[config.profile];
  const own = judges.flat().filter((name) => ['spec', 'quality', 'both', 'overseer'].includes(name));
  return {
    reviews:
      own.length +
      (proofLoop ? PROOF_TURNS : 0) +
      Object.keys(config.reviewers).length +
      Number(hasCrossReviewer(config)),
    preFlightsDependents: preFlightsDependents === true && config.roles['pre-flight'] !== 'none',
  };
}

export function castOf(config: Config): Cast {
  const cast: Cast = { writers: [], readers: [] };
  for (const role of rolesOf(config)) {
    cast[hasShell(role) ? 'writers' : 'readers'].push(config.agents[assignmentFor(config, role).agent]!.type);
  }
  return cast;
}
