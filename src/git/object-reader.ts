import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { gitFailed, type GitOptions, spawnGit } from './run-git.ts';

const IDLE_MS = 2000;
const NEWLINE = 10;

export interface GitObject {
  id: string;
  type: string;
  size: number;
  /** Empty when only `info` was asked for. */
  bytes: Buffer;
}

interface Query {
  verb: 'info' | 'contents';
  name: string;
  resolve(found: GitObject | undefined): void;
  reject(error: unknown): void;
}

/** Answers look-ups from one `git cat-file`, because starting a process for each costs more than all the rest. */
export class ObjectReader {
  readonly #options: GitOptions;
  #batch: Batch | undefined;

  constructor(options: GitOptions) {
    this.#options = options;
  }

  /** `name` is an id, `id^{tree}` or `id:path`. Undefined when there is no such object. */
  ask(verb: Query['verb'], name: string): Promise<GitObject | undefined> {
    if (!this.#batch?.open) this.#batch = new Batch(this.#options);
    return new Promise((resolve, reject) => this.#batch!.ask({ verb, name, resolve, reject }));
  }
}

/** One process. It ends by itself when idle, and never keeps Node alive, so nobody has to close it. */
class Batch {
  open = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #queries: Query[] = [];
  readonly #idle: NodeJS.Timeout;
  #chunks: Buffer[] = [];
  #received = 0;
  #awaited = 1;

  constructor(options: GitOptions) {
    this.#child = spawnGit(['cat-file', '--batch-command', '-z'], options);
    let stderr = '';
    const fail = (reason: string): void => {
      this.open = false;
      for (const query of this.#queries.splice(0)) query.reject(gitFailed('cat-file', options.cwd, reason));
    };
    this.#child.on('error', (error) => fail(error.message)).on('close', () => fail(stderr.trim() || 'it ended early'));
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-2000)));
    this.#child.stdin.on('error', () => {});
    this.#child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    this.#idle = setTimeout(() => {
      if (this.#queries.length > 0) return;
      this.open = false;
      this.#child.stdin.end();
    }, IDLE_MS).unref();
  }

  ask(query: Query): void {
    if (this.#queries.push(query) === 1) this.#keepAlive('ref');
    this.#child.stdin.write(`${query.verb} ${query.name}\0`);
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    if (this.#received < this.#awaited) return;
    let rest = Buffer.concat(this.#chunks);
    for (let query = this.#queries[0]; query; query = this.#queries[0]) {
      const { length, found } = readAnswer(rest, query);
      this.#awaited = length;
      if (length > rest.length) break;
      rest = rest.subarray(length);
      this.#awaited = 1;
      this.#queries.shift()!.resolve(found);
    }
    this.#chunks = [rest];
    this.#received = rest.length;
    if (this.#queries.length > 0) return;
    this.#keepAlive('unref');
    this.#idle.refresh();
  }

  #keepAlive(how: 'ref' | 'unref'): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, ...([stdin, stdout, stderr] as Socket[])]) handle[how]();
  }
}

/** The first answer in `bytes`, and its length, which is more than there is while it is incomplete. */
function readAnswer(bytes: Buffer, { verb, name }: Query): { length: number; found?: GitObject } {
  const lineEnd = bytes.indexOf(NEWLINE);
  if (lineEnd < 0) return { length: bytes.length + 1 };
  const header = /^([0-9a-f]+) (\w+) (\d+)$/.exec(bytes.toString('latin1', 0, lineEnd));
  if (!header) {
    // Any other answer repeats the name, which may itself hold a line break, or is the id of a submodule.
    const end = bytes.indexOf(
      NEWLINE,
      /^[0-9a-f]+ submodule$/.test(bytes.toString('latin1', 0, lineEnd)) ? 0 : Buffer.byteLength(name),
    );
    return { length: end < 0 ? bytes.length + 1 : end + 1 };
  }
  const size = Number(header[3]);
  const body = verb === 'contents' ? size : 0;
  const found = { id: header[1]!, type: header[2]!, size, bytes: bytes.subarray(lineEnd + 1, lineEnd + 1 + body) };
  return { length: lineEnd + 1 + (verb === 'contents' ? size + 1 : 0), found };
}
