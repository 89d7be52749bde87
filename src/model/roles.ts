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
  'spec-reviewer' | 'quality-reviewer' | 'integration-reviewer' | 'cross-reviewer' | 'pre-flight';
export type Phase = 'red' | 'green' | 'fix';

/** The roles that a run cannot do without. */
export const PIPELINE_ROLES = [
  'implementer',
  'fixer',
  'spec-reviewer',
  'quality-reviewer',
  'integration-reviewer',
] as const satisfies readonly Role[];

export const isWriter = (role: Role): role is WriterRole => role === 'implementer' || role === 'fixer';
