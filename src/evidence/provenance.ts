import { z } from 'zod';
import type { Files } from './files.ts';

const objectId = z.string().regex(/^[\da-f]{40,64}$/);
const namedTest = z.object({ file: z.string(), name: z.string() });

const recordedRun = z.object({
  /** `test`, `build`, `red` and so on. */
  name: z.string(),
  command: z.string(),
  exit_code: z.number().nullable(),
  succeeded: z.boolean(),
  /** What it ran on. */
  commit: objectId,
  tree: objectId,
  /** Its output, inside the bundle. */
  path: z.string(),
  sha256: z.string(),
  bytes_cut: z.number(),
  /** Whether `verify` runs it again. */
  repeatable: z.boolean(),
  /** The task's own tests that passed, and the ids of all that failed. */
  passing: z.array(namedTest),
  failing: z.array(z.string()),
});

const provenance = z.object({
  format: z.literal(1),
  run: z.string(),
  tasks: z.array(z.string()),
  outcome: z.enum(['landed', 'failed']),
  /** Null in a bundle that is part of its commit, and so cannot name it. */
  commit: objectId.nullable(),
  /** The code's tree, without this bundle. */
  tree: objectId,
  setup: z.string().optional(),
  report: z.string().optional(),
  runs: z.array(recordedRun),
});

export type RecordedRun = z.infer<typeof recordedRun>;
/** What `evidence.json` holds under `greenlit`: all that is needed to check the bundle again. */
export type Provenance = z.infer<typeof provenance>;

/** Undefined for a bundle that this release did not write. */
export function readProvenance(files: Files): Provenance | undefined {
  try {
    return provenance.parse(JSON.parse(String(files.get('evidence.json'))).greenlit);
  } catch {
    return undefined;
  }
}
