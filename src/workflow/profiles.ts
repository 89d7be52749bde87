import type { Config } from '../model/config.ts';
import type { ReviewerRole } from '../model/roles.ts';

export interface Profile {
  /** Reviewers in one group run side by side. A group starts once the one before has approved. */
  reviews: ReviewerRole[][];
  /** How long a chain of unlanded predecessors a task may start on. Zero turns early starts off. */
  earlyStartDepth: number;
}

export const PROFILES: Record<Config['profile'], Profile> = {
  default: { reviews: [['spec-reviewer', 'quality-reviewer']], earlyStartDepth: 4 },
};
