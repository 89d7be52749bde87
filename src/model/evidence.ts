import type { Criterion } from './reports.ts';

/** Where a bundle lies in a repository or an export. */
export const BUNDLES = '.agent/tasks';

export const inBundle = (path: string): boolean => path.startsWith(`${BUNDLES}/`);

/** The spec reviewer's latest criteria, which stand in for a frozen spec. */
export interface SpecReview {
  commit: string;
  criteria: Criterion[];
}

/** The copy of a bundle that a run keeps. */
export interface KeptBundle {
  /** Relative to the run's folder. Its last part is the bundle's id. */
  folder: string;
  /** The SHA-256 of the bundle's list of hashes, which therefore stands for every byte of it. */
  seal: string;
}

/** What `verify` found. */
export interface Verification {
  task: string;
  holds: boolean;
  /** The copy that was checked: a folder, or `<commit>:<path>`. */
  bundle: string;
  seal: string;
  commit?: string;
  /** The commands that ran again. None does when the bundle itself is at fault. */
  commands: { command: string; exitCode: number | null; holds: boolean }[];
  /** The task's own tests that passed again. */
  tests: string[];
  problems: string[];
}
