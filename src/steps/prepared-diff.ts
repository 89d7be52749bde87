import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isGenerated } from '../gates/generated.ts';
import type { Store } from '../git/store.ts';
import { inBundle } from '../model/evidence.ts';
import type { Change } from '../model/work.ts';
import { paragraphs } from '../roles/prompt.ts';

const MAX_INLINE_CHARS = 80_000;

/** A diff as a reviewer should get it: without generated files and the engine's bundles, and as a file when it is long. Nothing is cut silently. */
export async function prepareDiff(
  store: Store,
  change: Change,
  workspace: string,
  name: string,
  ticked?: string,
): Promise<string> {
  const paths = (await store.changedFiles(change)).map(({ path }) => path);
  const generated = paths.filter(isGenerated);
  const shown = paths.filter((path) => !isGenerated(path) && path !== ticked && !inBundle(path));
  const diff = shown.length === 0 ? '' : await store.diff(change, shown.length < paths.length ? { paths: shown } : {});
  const leftOut = generated.length > 0 && `Also changed, and left out as generated: ${generated.join(', ')}`;
  if (diff.length <= MAX_INLINE_CHARS) return paragraphs(diff, leftOut);

  // Inside .git, a reviewer may read it and it is no part of the tree.
  const file = join('.git', `${name}.diff`);
  writeFileSync(join(workspace, file), diff);
  return paragraphs(
    `The diff is too long for this message. Read all of it from ${file}. It covers:`,
    shown.join('\n'),
    leftOut,
  );
}
