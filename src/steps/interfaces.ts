import { isGenerated } from '../gates/generated.ts';
import { isTestFile } from '../gates/runners/files.ts';
import type { WriteInput } from '../model/steps.ts';
import type { StepContext } from './context.ts';

const MAX_TASKS = 12;
const MAX_FILES = 10;
const MAX_DECLARATIONS = 15;
const MAX_LINE_CHARS = 160;
/** The first line of a public declaration, in the common languages. */
const DECLARATION =
  /^(export |module\.exports|exports\.|(async )?def [a-z]|class \w|func (\(.*?\) )?[A-Z]|type [A-Z]|\s*pub (?!use)|\s*public )/;

/** The files that a task's predecessors wrote, with the declarations in them as they now stand. */
export async function describeInterfaces(
  { store, tasks }: StepContext,
  needs: WriteInput['needs'],
  commit: string,
): Promise<string> {
  const describeFile = async (path: string): Promise<string> => {
    const lines = (await store.read(commit, path))?.split('\n').filter((line) => DECLARATION.test(line)) ?? [];
    const shown = lines.map((line) => line.trim().slice(0, MAX_LINE_CHARS));
    return [path, ...capped(shown, MAX_DECLARATIONS)].join('\n    ');
  };
  const described = needs.slice(-MAX_TASKS).map(async ({ id, change }) => {
    const paths = (await store.changedFiles(change))
      .filter(({ path, status, binary }) => status !== 'deleted' && !binary && !isTestFile(path) && !isGenerated(path))
      .map(({ path }) => path);
    const files = await Promise.all(paths.slice(0, MAX_FILES).map(describeFile));
    return [`Task ${id}: ${tasks.get(id)?.title}`, ...files, ...more(paths.length - MAX_FILES)].join('\n  ');
  });
  return [...(await Promise.all(described)), ...more(needs.length - MAX_TASKS)].join('\n');
}

const more = (count: number): string[] => (count > 0 ? [`(and ${count} more)`] : []);
const capped = (items: string[], most: number): string[] => [...items.slice(0, most), ...more(items.length - most)];
