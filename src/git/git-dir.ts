import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { replaceFile } from './replace-file.ts';
import type { Repository } from './repository.ts';

export type Setting = [key: string, value: string];

export const BRANCH = 'refs/heads/work';

const CONTENT_SETTING =
  /^(filter\..+|core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile|attributesfile|checkroundtripencoding))$/;
const MIRRORED_FILES = ['shallow', 'info/exclude', 'info/attributes'];

/** Every setting in force in the user's checkout, conditional includes too. Of two with one key, the later wins. */
export async function readSettings(repository: Repository): Promise<Setting[]> {
  const { fields } = await repository.git(['config', '--list', '-z']);
  return fields.map((field) => {
    const end = field.indexOf('\n');
    return end < 0 ? [field, 'true'] : [field.slice(0, end), field.slice(end + 1)];
  });
}

/** The settings that decide how files become blobs, and back. */
export function contentSettings(settings: Setting[]): Setting[] {
  return settings.filter(([key]) => CONTENT_SETTING.test(key));
}

/** Makes a git dir that borrows another's objects. `git init` would cost a process and copy the user's template hooks. */
export function writeGitDir(
  folder: string,
  from: { repository: Repository; lender: string; settings: Setting[] },
): void {
  const { gitDir, objectFormat } = from.repository;
  const format: Setting[] =
    objectFormat === 'sha1'
      ? [['core.repositoryformatversion', '0']]
      : [
          ['core.repositoryformatversion', '1'],
          ['extensions.objectformat', objectFormat],
        ];
  const neverCollected: Setting[] = [
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
  ];
  mkdirSync(join(folder, 'refs'), { recursive: true });
  replaceFile(join(folder, 'HEAD'), `ref: ${BRANCH}\n`);
  replaceFile(join(folder, 'config'), [...format, ...neverCollected, ...from.settings].map(formatSetting).join(''));
  // From inside the lender the path is relative, so that a run outlives the moving of its repository.
  const objects = join(from.lender, 'objects');
  const borrowed = folder.startsWith(`${from.lender}/`) ? relative(join(folder, 'objects'), objects) : objects;
  replaceFile(join(folder, 'objects/info/alternates'), `${borrowed}\n`);
  for (const name of MIRRORED_FILES) {
    if (existsSync(join(gitDir, name))) replaceFile(join(folder, name), readFileSync(join(gitDir, name)));
    else rmSync(join(folder, name), { force: true });
  }
}

function formatSetting([key, value]: Setting): string {
  const [section, ...rest] = key.split('.');
  const name = rest.pop();
  return `[${section}${rest.length > 0 ? ` ${quote(rest.join('.'))}` : ''}]\n\t${name} = ${quote(value)}\n`;
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
