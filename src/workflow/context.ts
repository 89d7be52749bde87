import type { Profile } from '../model/profiles.ts';
import type { RunInput } from '../model/run-input.ts';
import type { Steps } from '../model/steps.ts';
import type { Board } from './board.ts';
import type { EarlyStarts } from './early-starts.ts';
import type { MergeQueue } from './merge-queue.ts';
import type { Planning } from './planning.ts';
import type { Restarts } from './restarts.ts';
import type { Slots } from './slots.ts';
import type { Team } from './team/team.ts';

/** What the units of one run share. */
export interface RunContext {
  steps: Steps;
  input: RunInput;
  profile: Profile;
  board: Board;
  earlyStarts: EarlyStarts;
  planning: Planning;
  queue: MergeQueue;
  restarts: Restarts;
  /** Present in a profile whose coders work to a contract. */
  team?: Team;
  /** One for each writer at work. */
  writers: Slots;
  /** One for each task between its start and its landing, so that writers cannot run far ahead of the gates. */
  inFlight: Slots;
  /** One, for the task whose change is in the database and not yet on the branch. */
  database: Slots;
}
