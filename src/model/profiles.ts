/** A check on finished work that can send it back. `added` stands for all the reviewers that the user has added. */
export type JudgeName = 'spec' | 'quality' | 'both' | 'overseer' | 'verifier' | 'added' | 'cross' | 'data' | 'smoke';

/** A profile is data for the one pipeline. */
export interface Profile {
  /** Those in one group run side by side. A group starts once the one before has passed. */
  judges: JudgeName[][];
  /** How long a chain of unlanded predecessors a task may start on. Zero turns early starts off. */
  earlyStartDepth: number;
  /** No task starts while another is under way, whatever `jobs` says. */
  oneAtATime?: true;
  /** The pre-flight agent also judges every task that has dependencies, and not only database tasks. */
  preFlightsDependents?: true;
  /** Each task's evidence bundle lands in the task's own commit. */
  commitsEvidence?: true;
  /** A spec is frozen before RED, evidence is packed after each green check, and a fresh fixer takes what comes back. */
  proofLoop?: true;
  /** Coders work to one frozen contract, this many at once. After `rounds` send-backs the user is asked. */
  team?: { coders: number; rounds: number };
}

export const PROFILES = {
  default: { judges: [['spec', 'quality', 'added', 'cross'], ['data'], ['smoke']], earlyStartDepth: 4 },
  strict: {
    judges: [['spec'], ['quality'], ['added'], ['data'], ['smoke'], ['cross']],
    earlyStartDepth: 0,
    oneAtATime: true,
    preFlightsDependents: true,
  },
  'two-stage': { judges: [['spec'], ['quality', 'added', 'cross'], ['data'], ['smoke']], earlyStartDepth: 0 },
  proof: {
    judges: [['verifier', 'quality', 'added', 'cross'], ['data'], ['smoke']],
    earlyStartDepth: 0,
    proofLoop: true,
    commitsEvidence: true,
  },
  light: { judges: [['both', 'added', 'cross'], ['data'], ['smoke']], earlyStartDepth: 4 },
  contract: {
    judges: [['overseer', 'added', 'cross'], ['data'], ['smoke']],
    earlyStartDepth: 0,
    team: { coders: 5, rounds: 3 },
  },
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;
export const PROFILE_NAMES = Object.keys(PROFILES) as [ProfileName, ...ProfileName[]];
