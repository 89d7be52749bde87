import { type Profile, type ProfileName, PROFILES } from './profiles.ts';

export const ROLES = [
  'explorer',
  'researcher',
  'planner',
  'pre-flight',
  'spec-freezer',
  'implementer',
  'fixer',
  'spec-reviewer',
  'quality-reviewer',
  'overseer',
  'verifier',
  'data-verifier',
  'cross-reviewer',
  'integration-reviewer',
] as const;

export type Role = (typeof ROLES)[number];
export type WriterRole = 'implementer' | 'fixer';
export type ReviewerRole =
  'spec-reviewer' | 'quality-reviewer' | 'overseer' | 'integration-reviewer' | 'cross-reviewer' | 'pre-flight';
export type JudgingRole = ReviewerRole | 'verifier';
export type WritingPhase = 'red' | 'green' | 'fix';
export type Phase = WritingPhase | 'evidence';

/** The roles that a run cannot do without. */
export const PIPELINE_ROLES = [
  'implementer',
  'fixer',
  'spec-reviewer',
  'quality-reviewer',
  'integration-reviewer',
] as const satisfies readonly Role[];

export function rolesNeeded(name: ProfileName): Role[] {
  const profile: Profile = PROFILES[name];
  return [
    ...PIPELINE_ROLES,
    ...(profile.proofLoop ? (['spec-freezer', 'verifier'] as const) : []),
    ...(profile.team ? (['overseer'] as const) : []),
  ];
}

/** Whether it may run commands, and so write in its own folder. Nothing is kept of a verifier's. */
export const hasShell = (role: Role): boolean => isWriter(role) || role === 'verifier';

export const isWriter = (role: Role): role is WriterRole => role === 'implementer' || role === 'fixer';
