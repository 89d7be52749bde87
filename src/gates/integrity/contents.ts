import { posix } from 'node:path';
import type { ChangedFile } from '../../git/store.ts';
import { inBundle } from '../../model/evidence.ts';
import { findSecrets } from '../../secrets/find.ts';
import { isCode } from '../rewrites.ts';
import { isTestFile } from '../runners/files.ts';
import type { Concern, Evidence } from './concern.ts';
import { type Edit, MAX_BINARY_BYTES, MAX_TEXT_BYTES } from './edits.ts';

const SYMLINK_MODE = '120000';
const CONFLICT_MARKER = /^(<{7}|>{7})( |\r?$)/;
const WORKSPACE_PATH = /\/(writer|reviewer|gate)-\d+\/work\b/;
const FOCUS = /^\s*((it|test|describe|suite|context)(\.\w+)*\.only\b|f(it|describe)\()/;

const at = (path: string, line: number, text: string): Concern => ({
  files: [path],
  leave: 'declared',
  text: `${path}:${line} ${text}`,
});

/** What should be in no diff, whichever files the task names. */
export async function badContents({ lab, work, files }: Evidence, edits: Edit[]): Promise<Concern[]> {
  const concerns = [...files.flatMap(unreviewable), ...edits.flatMap(badLines)];
  for (const edit of edits) {
    const { path, status } = edit.file;
    const text = edit.added.map((line) => line.text).join('\n');
    const secrets = findSecrets(text, path);
    // A secret that was there already, on a line that was only edited, is not this change's leak.
    const before = secrets.length > 0 && status === 'modified' ? await lab.store.read(work.change.base, path) : '';
    const secret = secrets.find(({ start, end }) => !before?.includes(text.slice(start, end)));
    if (!secret) continue;
    const line = edit.added[text.slice(0, secret.start).split('\n').length - 1]!.number;
    concerns.push(at(path, line, `holds what looks like a secret (${secret.kind}). Read it from the environment.`));
  }
  return concerns;
}

function unreviewable({ path, status, size, binary }: ChangedFile): Concern[] {
  const huge = size > (binary ? MAX_BINARY_BYTES : MAX_TEXT_BYTES);
  if (status === 'deleted' || !(huge || (binary && isCode(path)))) return [];
  const text = huge
    ? `is a ${binary ? 'binary ' : ''}file of ${(size / 1024 / 1024).toFixed(1)} MB, which would stay in the history for ever.`
    : 'holds a NUL byte, so no diff can show it to a reviewer.';
  return [{ files: [path], leave: 'declared', text: `${path} ${text}` }];
}

function badLines({ file: { path, mode }, added }: Edit): Concern[] {
  const target = mode === SYMLINK_MODE ? added[0]?.text : undefined;
  if (target !== undefined) {
    const escapes = posix.isAbsolute(target) || posix.join(posix.dirname(path), target).startsWith('../');
    return escapes ? [at(path, 1, 'is a link to something outside the repository.')] : [];
  }
  const rules: [applies: boolean, pattern: RegExp, text: string][] = [
    [true, CONFLICT_MARKER, 'holds a conflict marker.'],
    [!inBundle(path), WORKSPACE_PATH, "names an agent's workspace, which will not be there once the work has landed."],
    [isTestFile(path), FOCUS, 'focuses a test, which leaves the others out.'],
    [posix.basename(path) === '.gitattributes', /\sfilter=/, 'sets a filter, which can hide what a file holds.'],
  ];
  return rules.flatMap(([applies, pattern, text]) => {
    const line = applies ? added.find((each) => pattern.test(each.text)) : undefined;
    return line ? [at(path, line.number, text)] : [];
  });
}
