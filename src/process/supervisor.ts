import { tmpdir } from 'node:os';
import { blameFullDisk } from './disk.ts';
import { Family } from './family.ts';
import { supervise } from './supervise.ts';

/** What a line's reader can tell the supervisor. */
export interface Controls {
  /** The process has said all that matters. It is ended now. */
  finish(): void;
  /** While busy, as during an agent's own command, silence is not idleness. */
  setBusy(busy: boolean): void;
}

export interface ProcessSpec {
  command: string[];
  cwd: string;
  /** Added to the engine's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
  timeoutMs: number;
  idleTimeoutMs?: number;
  signal: AbortSignal;
  onLine(line: string, stream: 'stdout' | 'stderr', controls: Controls): void;
  /** Called whenever stdout has grown and stops short of a line break. */
  onUnfinishedLine?(controls: Controls): void;
  /** A file that keeps stdout, even if the engine dies. */
  stdoutFile?: string;
}

export interface ProcessResult {
  /** Null when the process never started or was ended by a signal. */
  exitCode: number | null;
  timedOut?: 'total' | 'idle';
  /** Why the program could not be started. */
  startError?: string;
}

export interface Launcher {
  /** Rejects only when `spec.signal` aborts or the machine fails, as on a full disk, and then after the process has ended. */
  run(spec: ProcessSpec): Promise<ProcessResult>;
}

/** Runs every agent, test and set-up command of a run, and leaves none of their descendants behind. */
export class Supervisor implements Launcher {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async run(spec: ProcessSpec): Promise<ProcessResult> {
    spec.signal.throwIfAborted();
    const family = await Family.found(this.#folder);
    try {
      const result = await supervise(spec, family);
      spec.signal.throwIfAborted();
      return result;
    } catch (error) {
      throw blameFullDisk(error, [this.#folder, tmpdir()]);
    } finally {
      family.forget();
    }
  }
}
