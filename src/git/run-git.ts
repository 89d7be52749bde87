import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { GreenlitError } from '../model/errors.ts';

export interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string | Buffer;
  /** Exit codes besides 0 that are an answer, not a fault. */
  answers?: number[];
  /** Runs git with no terminal to prompt on, and ends it and its children after this long. */
  unattendedMs?: number;
}

export interface GitOutput {
  exitCode: number;
  bytes: Buffer;
  /** Stdout without its last line break. */
  readonly text: string;
  /** Stdout of a command run with `-z`. */
  readonly fields: string[];
  stderr: string;
}

/** git, bound to one git dir. */
export type Git = (args: string[], options?: Partial<GitOptions>) => Promise<GitOutput>;

// A hook or an alias that starts us sets these for its own repository.
const INHERITED =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|CONFIG|ATTR_SOURCE|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/;
const ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', GIT_TERMINAL_PROMPT: '0' };
const RUN_NOTHING = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false'];

/** For a call whose pathspecs start with `:(glob)`. */
export const GLOB_PATHSPECS = { GIT_LITERAL_PATHSPECS: '0' };

export function bindGit(bound: GitOptions): Git {
  return (args, options) => runGit(args, { ...bound, ...options, env: { ...bound.env, ...options?.env } });
}

export function spawnGit(args: string[], { cwd, env, unattendedMs }: GitOptions): ChildProcessWithoutNullStreams {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  const detached = unattendedMs !== undefined;
  return spawn('git', [...RUN_NOTHING, ...args], { cwd, env: { ...inherited, ...ENV, ...env }, detached });
}

export const gitFailed = (
  name: string | undefined,
  cwd: string,
  reason: string,
  hint = 'Mend what git reports, then run the command again.',
  cause?: unknown,
): GreenlitError => new GreenlitError('git-failed', `git ${name} failed in ${cwd}: ${reason}`, { hint, cause });

function runGit(args: string[], options: GitOptions): Promise<GitOutput> {
  const { cwd, input, answers = [], unattendedMs } = options;
  const name = args[0] === '-c' ? args[2] : args[0];
  return new Promise((resolve, reject) => {
    const fail = (reason: string, hint?: string, cause?: unknown): void =>
      reject(gitFailed(name, cwd, reason, hint, cause));
    const child = spawnGit(args, options);
    const giveUp = (): void => {
      fail(`it did not end within ${unattendedMs! / 1000} s`, 'Run the command again.');
      process.kill(-child.pid!, 'SIGKILL');
    };
    const timer = unattendedMs && child.pid ? setTimeout(giveUp, unattendedMs) : undefined;
    child.on('exit', () => clearTimeout(timer));
    const stdout: Buffer[] = [];
    let stderr = '';
    child.on('error', (error) => fail(error.message, 'Check that git is installed and the folder exists.', error));
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr += chunk));
    // When git exits before it has read its input, the exit code tells why.
    child.stdin.on('error', () => {}).end(input);
    child.on('close', (code, signal) => {
      if (code === 0 || (code !== null && answers.includes(code))) resolve(output(code, Buffer.concat(stdout), stderr));
      else fail(stderr.trim() || `it ended with ${code ?? signal}`);
    });
  });
}

function output(exitCode: number, bytes: Buffer, stderr: string): GitOutput {
  return {
    exitCode,
    bytes,
    stderr,
    get text() {
      return bytes.toString().replace(/\n$/, '');
    },
    get fields() {
      return bytes.toString().split('\0').slice(0, -1);
    },
  };
}
