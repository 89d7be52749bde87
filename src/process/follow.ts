import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';

const POLL_MS = 50;
const CHUNK_BYTES = 64 * 1024;
/** A longer line is passed on in pieces, so that output with no line breaks cannot fill the memory. */
const MAX_LINE_CHARS = 8 * 1024 * 1024;

export interface Follower {
  /** Reads what is left, and stops. */
  finish(): Promise<void>;
}

/** Passes on each line of a file that is still being written. */
export function followLines(path: string, onLine: (line: string) => void): Follower {
  let finishing = false;
  let wake = (): void => {};

  async function follow(): Promise<void> {
    const file = await open(path);
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const decoder = new StringDecoder();
    let partial = '';
    try {
      for (;;) {
        const lastRead = finishing;
        const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, null);
        if (bytesRead === 0 && lastRead) break;
        if (bytesRead === 0 && !finishing) {
          await new Promise<void>((resolve) => {
            wake = resolve;
            setTimeout(resolve, POLL_MS);
          });
        }
        const lines = decoder.write(buffer.subarray(0, bytesRead)).split('\n');
        lines[0] = partial + lines[0];
        partial = lines.at(-1)!.length > MAX_LINE_CHARS ? '' : lines.pop()!;
        for (const line of lines) onLine(line);
      }
      if (partial) onLine(partial);
    } finally {
      await file.close();
    }
  }

  const done = follow();
  // A reader's failure surfaces in finish(), once the process is safely ended.
  done.catch(() => {});
  return {
    finish() {
      finishing = true;
      wake();
      return done;
    },
  };
}
