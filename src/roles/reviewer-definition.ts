import type { ReviewInput } from '../model/steps.ts';

export interface ReviewerDefinition {
  /** What this role looks for. */
  duty: string;
  /** Whether its approval is void without criteria. */
  owesCriteria: boolean;
  /** What the engine puts to this role about the change in hand. */
  toJudge(input: ReviewInput): (string | false | undefined)[];
}
