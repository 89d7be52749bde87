// The live suite's model server and machine are TypeScript that needs vitest, so the measurement runs under it.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BIN, timed } from './project.mjs';

const VITEST = fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url));
const CONFIG = fileURLToPath(new URL('review-bytes.config.mjs', import.meta.url));

/** `{ greenlit, plain }`: the request bytes for one review. It needs the agents of `npm ci --prefix test/live`. */
export async function reviewBytes() {
  const scratch = mkdtempSync(join(tmpdir(), 'greenlit-bench-'));
  const figures = join(scratch, 'figures.json');
  try {
    const env = { PATH: process.env.PATH, HOME: scratch, NO_COLOR: '1', GREENLIT_BIN: BIN, FIGURES: figures };
    await timed([process.execPath, VITEST, 'run', '--config', CONFIG], { env });
    return JSON.parse(readFileSync(figures, 'utf8'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
