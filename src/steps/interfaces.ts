import { isGenerated } from '../gates/generated.ts';
import { isTestFile } from '../gates/runners/files.ts';
import type { ChangedFile } from '../git/store.ts';
import { inBundle } from '../model/evidence.ts';
import type { WriteInput } from '../model/steps.ts';
import type { StepContext } from './context.ts';

const MAX_TASKS = 12;
const MAX_FILES = 10;
const MAX_DECLARATIONS = 15;
const MAX_DECLARATION_CHARS = 240;
const MAX_DECLARATION_LINES = 12;
/** The first line of a public declaration, in the common languages. */
const DECLARATION =
  /^(export |module\.exports|exports\.|(async )?def [a-z]|class \w|func (\(.*?\) )?[A-Z]|type [A-Z]|\s*pub (?!use)|\s*public )/;

/** The files that a task's predecessors wrote, with the declarations in them as they now stand. */
export async function describeInterfaces(
  { store, tasks, planPath }: StepContext,
  needs: WriteInput['needs'],
  commit: string,
): Promise<string> {
  const describeFile = async ({ path, status }: ChangedFile, base: string): Promise<string> => {
    const [now, before] = await Promise.all([
      store.read(commit, path),
      status === 'added' ? '' : store.read(base, path),
    ]);
    // What the task added comes first, or a long file's old declarations would crowd it out.
    const old = new Set(declarations(before));
    const shown = declarations(now).sort((a, b) => Number(old.has(a)) - Number(old.has(b)));
    return [path, ...capped(shown, MAX_DECLARATIONS)].join('\n    ');
  };
  const described = needs.slice(-MAX_TASKS).map(async ({ id, change }) => {
    const written = (await store.changedFiles(change)).filter(
      ({ path, status, binary }) =>
        status !== 'deleted' &&
        !binary &&
        !isTestFile(path) &&
        !isGenerated(path) &&
        !inBundle(path) &&
        path !== planPath,
    );
    const files = await Promise.all(written.slice(0, MAX_FILES).map((file) => describeFile(file, change.base)));
    return [`Task ${id}: ${tasks.get(id)?.title}`, ...files, ...more(written.length - MAX_FILES)].join('\n  ');
  });
  return [...(await Promise.all(described)), ...more(needs.length - MAX_TASKS)].join('\n');
}

/** Each on one line, with its parameters where they run on to further lines. */
function declarations(source = ''): string[] {
  const lines = source.split('\n');
  return lines.flatMap((line, at) => {
    if (!DECLARATION.test(line)) return [];
    let text = line.trim();
    for (const next of lines.slice(at + 1, at + MAX_DECLARATION_LINES)) {
      if (text.split('(').length <= text.split(')').length) break;
      text += ` ${next.trim()}`;
    }
    return [text.slice(0, MAX_DECLARATION_CHARS)];
  });
}

const more = (count: number): string[] => (count > 0 ? [`(and ${count} more)`] : []);
const capped = (items: string[], most: number): string[] => [...items.slice(0, most), ...more(items.length - most)];
