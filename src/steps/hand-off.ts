import { isGenerated } from '../gates/generated.ts';
import { Places } from '../gates/guardrails/places.ts';
import { covers } from '../gates/integrity/concern.ts';
import { bullets, paragraphs, section } from '../roles/prompt.ts';
import type { StepContext } from './context.ts';

const MAX_FILE_CHARS = 16_000;
const MAX_TOTAL_CHARS = 40_000;
const MAX_FILES = 20;

export interface Concerns {
  commit: string;
  /** The files that the work is about. A folder or a glob among them is not read. */
  paths: string[];
  /** Files that the role sees in a diff. */
  inDiff?: string[];
}

/** What one piece of work adds to the run's background: the guardrails for its paths, and its files already read. */
export async function handOff(
  { store, background }: Pick<StepContext, 'store' | 'background'>,
  { commit, paths, inDiff = [] }: Concerns,
  rulesFor: 'these files' | 'all' = 'these files',
): Promise<string> {
  const { scoped } = background.guardrails;
  const wanted = [...new Set(paths)].filter((path) => !inDiff.includes(path) && !isGenerated(path));
  if (wanted.length === 0 && scoped.length === 0) return '';
  const files = await store.files(commit);
  const places = new Places(files.paths);
  const touched = [...paths, ...inDiff];
  // Work that names no file could touch any.
  const applies = (about: string[]): boolean =>
    rulesFor === 'all' ||
    touched.length === 0 ||
    touched.some((path) => places.holds(about, path) || about.some((place) => covers(path, place)));
  const rules = scoped.filter((rule) => applies(rule.paths)).map(({ text }) => text);

  const shown: (string | undefined)[] = [];
  const left: string[] = [];
  let room = MAX_TOTAL_CHARS;
  for (const [at, path] of wanted.filter((each) => files.paths.includes(each)).entries()) {
    const text = at < MAX_FILES ? await files.read(path) : undefined;
    if (text === undefined || text.includes('\0') || text.length > Math.min(room, MAX_FILE_CHARS)) left.push(path);
    else {
      room -= text.length;
      shown.push(section('file', `${path}\n\n${text}`));
    }
  }
  return paragraphs(
    section('guardrails-for-certain-paths', bullets(rules)),
    shown.length > 0 && 'These files are given whole, as they stood when this message was written.',
    ...shown,
    left.length > 0 && `Too long or too many to give here, so read them in the folder: ${left.join(', ')}`,
  );
}
