import type { DraftTask } from '../draft.ts';
import { readNamedFiles } from '../fields/prose-files.ts';
import { parseDocument } from '../markdown/document.ts';
import { joinText } from '../markdown/shared-text.ts';
import { titleFrom } from './reading.ts';

type Stated = Pick<DraftTask, 'id' | 'title' | 'body' | 'done' | 'setAside' | 'declared'> & { line: number };

/** A task of a plan that is data. Its body is read as Markdown. */
export function recordTask(stated: Stated, form: DraftTask['form'] = 'heading'): DraftTask {
  const { id, title, body, line } = stated;
  const prose = parseDocument(body).prose.map((written) => ({ ...written, line: line + written.line }));
  const titleLine = { text: title.slice(0, 3000), line, depth: 0, starts: 'item' } as const;
  return {
    ...stated,
    title: titleFrom(title) || `Task ${id}`,
    text: joinText([`Task ${id}: ${title}`, body]),
    files: readNamedFiles([titleLine, ...prose]),
    form,
    prose: form === 'heading' ? prose : [titleLine, ...prose],
    groups: [],
  };
}

/** Gives the line of each offset, which must be asked for in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line += 1;
    return line;
  };
}
