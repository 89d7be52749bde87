import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';

const POLL_MS = 50;
const CHUNK_BYTES = 64 * 1024;
/** A longer line is passed on in pieces, so that output with no line breaks cannot fill the memory. */
const MAX_LINE_CHARS = 8 * 1024 * 1024;

export interface Follower {
  /** Rejects as soon as reading fails or a listener throws. */
  done: Promise<void>;
  /** Reads what is left, and stops. */
  finish(): Promise<void>;
}

export interface FollowOptions {
  /** Called after each read that brought something, with the text that still lacks its line break. */
  onOutput?(unfinished: string): void;
  /** Stops without reading what is left. */
  signal?: AbortSignal;
}

/** Passes on each line of a file that is still being written. */
export function followLines(path: string, onLine: (line: string) => void, options: FollowOptions = {}): Follower {
  let finishing = false;
  let wake = (): void => {};

  async function follow(): Promise<void> {
    const file = await open(path);
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const decoder = new StringDecoder();
    let partial = '';
    try {
      while (!options.signal?.aborted) {
        const lastRead = finishing;
        const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, null);
        if (bytesRead > 0) {
          const lines = decoder.write(buffer.subarray(0, bytesRead)).split('\n');
          lines[0] = partial + lines[0];
          partial = lines.at(-1)!.length > MAX_LINE_CHARS ? '' : lines.pop()!;
          for (const line of lines) onLine(line);
          options.onOutput?.(partial);
        } else if (lastRead) {
          if (partial) onLine(partial);
          return;
        } else if (!finishing) {
          await new Promise<void>((resolve) => {
            wake = resolve;
            setTimeout(resolve, POLL_MS);
          });
        }
      }
    } finally {
      await file.close();
    }
  }

  const done = follow();
  // A reader's failure surfaces in finish(), once the process is safely ended.
  done.catch(() => {});
  return {
    done,
    finish() {
      finishing = true;
      wake();
      return done;
    },
  };
}
