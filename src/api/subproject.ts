import { detectCommands } from '../gates/commands.ts';
import type { CommitFiles } from '../git/commit-files.ts';
import { detectInstalls, MANIFESTS } from '../workspaces/dependencies/toolchains.ts';
import { foldersAbove } from '../workspaces/work-tree.ts';

/** The lines of `greenlit.yaml` that would run the project in a subfolder that this test file belongs to. */
export async function subprojectSettings(files: CommitFiles, testFile: string): Promise<string[]> {
  for (const folder of foldersAbove(testFile)) {
    const inner: CommitFiles = {
      paths: files.paths.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1)),
      read: (path) => files.read(`${folder}/${path}`),
    };
    const names = inner.paths.filter((path) => MANIFESTS.includes(path) || path === 'requirements.txt');
    const { test } = await detectCommands(inner);
    if (test === undefined || names.length === 0) continue;
    const texts = await Promise.all(names.map(async (name) => [name, (await inner.read(name)) ?? ''] as const));
    const setup = detectInstalls(new Map(texts)).map(({ command }) => command);
    const enter = `cd './${folder.replaceAll("'", "'\\''")}'`;
    const line = (key: string, commands: string[]): string =>
      `${key}: ${JSON.stringify([enter, ...commands].join(' && '))}`;
    return [line('test', [test]), ...(setup.length > 0 ? [line('setup', setup)] : [])];
  }
  return [];
}
