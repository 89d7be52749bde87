import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../git/replace-file.ts';

export type WorkspaceKind = 'writer' | 'reviewer' | 'verifier' | 'gate';

/** A finished set-up. */
export interface Installed {
  key: string;
  /** What it made that outlives a checkout. */
  paths: string[];
  /** What the project's own install scripts made from its sources. */
  generated: string[];
  fingerprint: string;
  /** Made among an agent's files, which hide some of what it made. It holds only until the next checkout. */
  provisional: boolean;
}

interface SlotState {
  label?: string;
  /** Files from the user's checkout. */
  copied?: string[];
  installed?: Installed;
  /** Others' code has run since `installed.fingerprint` was last compared. */
  unverified?: boolean;
  /** There has been a checkout since the last set-up, and it removed `installed.generated`. */
  checkedOutSince?: boolean;
}

/** One place in the pool. Agents and tests get `work`; the engine's records lie beside it, out of their reach. */
export class Slot {
  readonly work: string;
  readonly indexes: string;
  readonly #stateFile: string;

  constructor(folder: string) {
    this.work = join(folder, 'work');
    this.indexes = join(folder, 'indexes');
    this.#stateFile = join(folder, 'state.json');
  }

  get state(): SlotState {
    return existsSync(this.#stateFile) ? (JSON.parse(readFileSync(this.#stateFile, 'utf8')) as SlotState) : {};
  }

  update(change: SlotState): void {
    replaceFile(this.#stateFile, JSON.stringify({ ...this.state, ...change }));
  }
}
