import type { Touchpoint } from './contract.ts';
import type { RunEvent } from './events.ts';
import type { Checked, GateResult } from './gates.ts';
import type { Claim, FrozenSpec, ProofVerdict } from './proof.ts';
import type { Finding, NamedTest, ReviewReport, WriterReport } from './reports.ts';
import type { ReviewerRole, WritingPhase } from './roles.ts';
import type { Answer, Change, Look, OpenFinding, Red, Work } from './work.ts';

export interface WriteInput {
  task: string;
  phase: WritingPhase;
  work: Work;
  /** What each direct predecessor changed. */
  needs: { id: string; change: Change }[];
}

export interface ReviewInput {
  task: string;
  role: ReviewerRole;
  /** `both`: one reviewer gives the spec and quality verdicts. `added`: the reviewer of that name in the config. */
  lens?: 'both' | { added: string };
  change: Change;
  /** This reviewer's own last look, when it is looking again. */
  earlier?: Look;
  red?: Red;
  checked?: Checked;
  answers: Answer[];
  /** For the integration fix, which has no task: the problems that it must mend. */
  purpose?: string[];
  /** For the cross-model review: its findings that are already with the user. */
  disputed?: Finding[];
  /** Another model's findings, to judge in place of the whole change. */
  weigh?: Finding[];
  /** For pre-flight: what the engine found, and the tasks that are under way. */
  preFlight?: { facts: string[]; active: string[] };
  /** For the integration review: the tasks on the branch, and what their reviews left open. */
  branch?: { tasks: string[]; findings: OpenFinding[] };
}

export type ReviewResult =
  /** `touched` lists the cited files that changed since the earlier look. */
  { report: ReviewReport; touched: string[] } | { aborted: string } | { failed: string };

/** All that a verifier is told of the work. No writer's account of it belongs here. */
export interface VerifyInput {
  task: string;
  change: Change;
  spec: FrozenSpec;
  gates: Pick<GateResult, 'name' | 'result'>[];
  answers: Answer[];
}

/** `aborted` is a question for the user. */
type BrokenOff = { aborted: string } | { failed: string };

/** All that a task needs from now on. */
export interface Reordering {
  task: string;
  needs: string[];
  reason: string;
}

export interface LandedCoder {
  id: string;
  change: Change;
}

export interface Merged {
  commit: string;
  conflicts: string[];
}

/** `change` is the work on top of what has landed. */
export interface DataInput {
  task: string;
  work: Work;
  change: Change;
  /** It was written outside this run, which cannot know what was applied there. */
  delivered: boolean;
}

/** All that the workflow can ask of the world. Each step may run more than once, so each is idempotent. */
export interface StepFunctions {
  /** Throws when the run cannot start from this commit. */
  baseline(input: { commit: string }): Checked;
  /** Stops at the first change that conflicts. */
  combine(input: { onto: string; changes: Change[] }): Merged;
  /** Whether the two commits differ in nothing but the plan's ticks and evidence bundles. */
  sameCode(input: Change): boolean;
  plan(input: object): { needs: Reordering[]; doubt?: { question: string; tasks: string[] } };
  /** `database`: the task will change the named database. `binding`: the user's word cannot overrule a failure. */
  preFlight(input: { task: string; commit: string }): {
    gate: GateResult;
    facts: string[];
    database: boolean;
    binding: boolean;
  };
  /** Does, while a writer works, what the checks of a change on this commit will need. */
  lookAhead(input: { commit: string }): null;
  /** Runs the checks on the tree that each list of tasks would give on `onto`, only so that the results are known. */
  rehearse(input: { onto: string; candidates: { task: string; change: Change }[][] }): null;
  /** Whether the change holds something for the apply command. */
  touchesData(input: { task: string; change: Change }): boolean;
  /** Applies what is new, and verifies. `doubt`: only the user can say whether something has been applied. */
  data(input: DataInput): { gate: GateResult } | { doubt: string } | { unreachable: string };
  settleData(input: DataInput & { ran: boolean }): null;
  /** Freezes the cohesion contract for these tasks. It is written only where there is none yet. */
  contract(input: { tasks: string[] }): { touchpoints: Touchpoint[] };
  /** The coder who owns each file. */
  owners(input: { files: string[]; coders: LandedCoder[] }): (string | null)[];
  /** The files that a coder's turn changed and may not. */
  trespass(input: { coder: LandedCoder; turn: Change }): string[];
  smoke(input: Change): Checked;
  write(input: WriteInput): { head: string } & ({ report: WriterReport } | { failed: string });
  /** `tests` are the named tests that are now proved to fail. */
  checkRed(input: { task: string; red: Red }): Checked & { tests: NamedTest[] };
  checkGreen(input: { task: string; work: Work }): Checked;
  review(input: ReviewInput): ReviewResult;
  freezeSpec(input: { task: string; commit: string; answers: Answer[] }): { spec: FrozenSpec } | BrokenOff;
  /** `discarded`: no report of the builder's could be accepted, and `summary` says why. */
  packEvidence(input: {
    task: string;
    work: Work;
  }): { summary: string; claims: Claim[]; discarded: boolean } | BrokenOff;
  verify(input: VerifyInput): { report: ReviewReport; verdict: ProofVerdict } | BrokenOff;
  /** Makes the commit that would land on `onto`. With nothing to add, that is `onto`. `merged` is it without its ticks and its bundle. */
  propose(input: { task: string; work: Work; onto: string }): Merged & { merged: string };
  checkCandidate(input: { task: string; work: Work; candidate: Change }): Checked;
  /** Moves the branch from `base` to `head`, and returns where it now is: elsewhere if the user committed to it. */
  advance(input: Change): string;
  /**
   * Frees a unit's workspace. With `keep`, its work is put under a ref, which is returned.
   * A task that landed, or ended in this `failure`, gets its evidence bundle. With `retain`, the workspace stays.
   */
  shelve(input: { task: string; work: Work; keep: boolean; failure?: string; retain?: boolean }): { ref?: string };
}

export type StepName = keyof StepFunctions;
export type StepInput<Name extends StepName> = Parameters<StepFunctions[Name]>[0];
export type StepResult<Name extends StepName> = ReturnType<StepFunctions[Name]>;

export type StepImplementations = {
  [Name in StepName]: (input: StepInput<Name>, call: StepCall) => Promise<StepResult<Name>>;
};

export interface StepCall {
  key: string;
  signal: AbortSignal;
}

/** The workflow's only way to the world. */
export interface Steps {
  /** No two unfinished steps may share a key. */
  start<Name extends StepName>(name: Name, key: string, input: StepInput<Name>): Promise<StepResult<Name>>;
  /** Gives up a step or a wait. Its promise never settles. */
  cancel(key: string): void;
  /** The next message that a person sends on this channel. A run with nothing else to do pauses. */
  receive(channel: string): Promise<string>;
  emit(event: RunEvent): void;
}

export const JOBS_CHANNEL = 'jobs';
export const answerChannel = (task: string): string => `answer/${task}`;
