export const EXIT = { passed: 0, failed: 1, badInput: 2, paused: 3, interrupted: 130 } as const;

export type ErrorCode =
  | 'usage'
  | 'no-repository'
  | 'no-commit'
  | 'no-identity'
  | 'cannot-sign'
  | 'branch-in-the-way'
  | 'no-agent'
  | 'no-test-command'
  | 'no-run'
  | 'no-question'
  | 'unknown-task'
  | 'plan-unreadable'
  | 'plan-too-large'
  | 'no-tasks'
  | 'duplicate-task'
  | 'dependency-cycle'
  | 'cannot-split'
  | 'file-in-the-way'
  | 'out-of-order'
  | 'bad-branch'
  | 'bad-config'
  | 'bad-contract'
  | 'setup-failed'
  | 'red-baseline'
  | 'already-running'
  | 'disk-full'
  | 'not-stopped'
  | 'spec-changed'
  | 'git-failed'
  | 'internal';

export interface Place {
  file: string;
  line?: number;
}

/** A fault that the user can act on: its cause in `message`, the next step in `hint`. */
export class GreenlitError extends Error {
  override readonly name = 'GreenlitError';
  readonly code: ErrorCode;
  readonly hint: string;
  readonly place: Place | undefined;

  constructor(code: ErrorCode, message: string, details: { hint: string; place?: Place; cause?: unknown }) {
    super(message, { cause: details.cause });
    this.code = code;
    this.hint = details.hint;
    this.place = details.place;
  }
}

/** Thrown by a step that cannot go on until a person acts. The step stays unfinished and runs again on resume. */
export class Pause extends Error {
  override readonly name = 'Pause';
}
