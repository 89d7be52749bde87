export interface Behaviour {
  /** The test's name, as the runner prints it. */
  test: string;
  assert: string;
  /** The public interface that the test goes through. */
  surface: string;
}

/** One task's part of the contract. */
export interface Coder {
  task: string;
  files: string[];
  /** Paths, which the engine enforces, and words, which the overseer does. */
  outOfScope: string[];
  behaviours: Behaviour[];
  /** Why the task has no behaviours, as with one that only writes docs. */
  noTest?: string | undefined;
}

/** A place where the work of two tasks must connect, and the test that proves it does. */
export interface Touchpoint {
  tasks: string[];
  test: string;
  assert: string;
  file?: string | undefined;
}

/** The parts of a contract that the engine enforces. */
export interface Duties {
  coders: Coder[];
  touchpoints: Touchpoint[];
}

export interface ContractReport extends Duties {
  types: { path: string; signature: string }[];
  naming: string[];
  invariants: string[];
  references: string[];
}

/** A cohesion contract. Every role is given its whole text. */
export interface Contract extends Duties {
  text: string;
}

/** What one coder's change is held to. */
export interface Brief {
  files: string[];
  outOfScope: string[];
  tests: string[];
  hasTestFile: boolean;
}

export interface Terms {
  /** Absent for the integration fix, whose turns are held to their coders' files one by one. */
  brief?: Brief | undefined;
  /** Every test that the contract names. One that has passed must go on passing. */
  named: string[];
}

export const BEHAVIOURS = { min: 3, max: 7 };
export const CONTRACT_FILE = 'contract.md';
