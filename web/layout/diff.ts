import type { Finding } from '../../src/model/reports.ts';

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  before?: number;
  after?: number;
}

export interface DiffFile {
  path: string;
  lines: DiffLine[];
}

export function parseDiff(text: string): DiffFile[] {
  const files: DiffFile[] = [];
  let at: { before: number; after: number } | undefined;
  for (const line of text.split('\n')) {
    const lines = files.at(-1)?.lines ?? [];
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (line.startsWith('diff --git ')) {
      // Renames are off, so both halves name the same path, which may hold spaces.
      const both = line.slice('diff --git '.length);
      files.push({ path: both.slice((both.length + 1) / 2).replace(/^"b\/(.*)"$|^b\//, '$1'), lines: [] });
      at = undefined;
    } else if (hunk) {
      at = { before: Number(hunk[1]), after: Number(hunk[2]) };
      lines.push({ kind: 'note', text: line });
    } else if (!at) {
      if (/^(Binary|deleted|old mode|new mode)/.test(line)) lines.push({ kind: 'note', text: line });
    } else if (line[0] === '+') lines.push({ kind: 'added', text: line, after: at.after++ });
    else if (line[0] === '-') lines.push({ kind: 'removed', text: line, before: at.before++ });
    else if (line[0] === ' ') lines.push({ kind: 'same', text: line, before: at.before++, after: at.after++ });
    else if (line) lines.push({ kind: 'note', text: line });
  }
  return files;
}

/** The line that a finding cites, when the diff shows it. */
export function citedLine({ file, evidence }: Finding, files: DiffFile[]): DiffLine | undefined {
  if (file === undefined) return undefined;
  const name = file.split('/').at(-1)!;
  const number = Number(/\d+/.exec(evidence.slice(evidence.indexOf(name) + name.length))?.[0]);
  return files.find(({ path }) => path === file)?.lines.find(({ after }) => after === number);
}
