import type { ProseLine } from '../markdown/document.ts';

export interface Field {
  label: string;
  line: number;
  /** The text after the label, then each item of the list under it. */
  entries: { text: string; line: number; depth: number }[];
}

const LABEL = /^[^\p{L}\d`]*(\p{L}[\p{L} /-]{0,40}?)(?:\s*\([^()]*\))?[*_]*\s*[:：](?:[*_]{1,2}(?=\s|$|[\p{L}`]))?\s*/u;
const BARE_LABEL = /^[*_]*(\p{L}[\p{L} /-]{0,40}?)[*_]*$/u;
/** Where a second label starts, as in `**Size:** small | **Depends on:** Task 1`. */
const NEXT_LABEL = /\s(?=\*\*\p{Lu}[\p{L} ]{0,20}(?::\*\*|\*\*:))/u;

/** Splits `**Label:** rest`, however it is emphasised. */
export function splitLabel(text: string): { label: string; rest: string } | undefined {
  const match = LABEL.exec(text) ?? BARE_LABEL.exec(text);
  return match ? { label: match[1]!, rest: text.slice(match[0].length) } : undefined;
}

/** Finds the fields whose label matches. `continues` says which labelled lines are entries and not the next field. */
export function findFields(prose: ProseLine[], name: RegExp, continues?: RegExp): Field[] {
  const lines = prose.flatMap((line) =>
    line.text
      .split(NEXT_LABEL)
      .map((text, index) => (index === 0 ? { ...line, text } : { ...line, text, starts: undefined })),
  );
  const fields: Field[] = [];
  let open: { field: Field; depth: number; takesList: boolean } | undefined;
  for (const { text, line, depth, starts, ticked } of lines) {
    const { label = '', rest = '' } = splitLabel(text) ?? {};
    const entry = { text, line, depth };
    if (name.test(label)) {
      const field = { label, line, entries: rest ? [{ ...entry, text: rest }] : [] };
      fields.push(field);
      open = { field, depth, takesList: rest === '' };
    } else if (!open) continue;
    else if (starts === 'item') {
      // Steps often follow the files with only a blank line between, which Markdown reads as the same list.
      const isStep = ticked !== undefined && !continues?.test(label);
      if (open.takesList && depth > open.depth && !isStep) open.field.entries.push(entry);
      else open = undefined;
    } else if (starts !== 'heading' && continues?.test(label)) open.field.entries.push(entry);
    else if (starts || LABEL.test(text)) open = undefined;
    else {
      const last = open.field.entries.at(-1);
      if (last) last.text += `\n${text}`;
      else open.field.entries.push(entry);
    }
  }
  return fields;
}

export function withoutLinks(text: string): string {
  return text.replace(/\[([^[\]]*)\]\([^()\s]*\)/g, '$1');
}
