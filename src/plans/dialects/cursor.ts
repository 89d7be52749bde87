import { parseDocument as parseYaml } from 'yaml';
import type { Tick } from '../draft.ts';
import { checkTaskCount } from '../limits.ts';
import { asTyped, type Document, FRONT_MATTER } from '../markdown/document.ts';
import { joinText } from '../markdown/shared-text.ts';
import { type Reading, uniqueIds } from './reading.ts';
import { recordTask } from './records.ts';

/** A value as written, with the lines that continue it. */
interface Value {
  written: string;
  line: number;
}

const KEY = /^( *(?:- +)?)(\w+):(?: |$)(.*)/;

/** Cursor's plans, whose tasks are the `todos` of the front matter. The body reaches each of them. */
export function readCursor(document: Document, name: string): Reading | undefined {
  const { lines, offsets } = document;
  const length = FRONT_MATTER.exec(lines.join('\n'))?.[0].split('\n').length ?? 0;
  const { top, todos } = readFrontMatter(lines.slice(0, Math.max(0, length - 1)).map(asTyped));
  const records = todos.filter((todo) => todo.has('content'));
  if (records.length === 0) return undefined;
  checkTaskCount(records.length, name);

  const { ids, notes } = uniqueIds(records.map((todo, at) => textOf(todo.get('id')) || `${at + 1}`));
  const ticks: Tick[] = [];
  const tasks = records.map((todo, at) => {
    const id = ids[at]!;
    const [title = '', ...body] = textOf(todo.get('content')).split('\n');
    const status = todo.get('status');
    const open = status && /\b(?:pending|in[_-]progress)\b/.exec(lines[status.line - 1]!);
    if (open) {
      const start = offsets[status.line - 1]! + open.index;
      ticks.push({ start, end: start + open[0].length, text: 'completed', tasks: [id], steps: [title] });
    }
    const needs = todo.get('dependencies');
    const declared =
      needs && (needs.written.match(/[^\s,"'[\]-][^\s,"'[\]]*/g) ?? []).map((need) => ({ id: need, line: needs.line }));
    const done = /^(?:completed|done)$/.test(textOf(status));
    const setAside = textOf(status) === 'cancelled' ? 'it is cancelled' : undefined;
    const { line } = [...todo.values()][0]!;
    return recordTask({ id, line, title, body: body.join('\n'), done, setAside, declared }, 'item');
  });
  const preamble = joinText([textOf(top.get('overview')), lines.slice(length).join('\n').trim()]);
  notes.push('The tasks are the todos of the front matter. The text below it reaches each of them.');
  return { dialect: 'cursor', title: textOf(top.get('name')), preamble, tasks, notes, ticks };
}

/** Read by lines, since Cursor has written values with a bare ": " in them, which YAML refuses. */
function readFrontMatter(lines: string[]): { top: Map<string, Value>; todos: Map<string, Value>[] } {
  const top = new Map<string, Value>();
  const todos: Map<string, Value>[] = [];
  let inTodos = false;
  let column: number | undefined;
  let value: Value | undefined;
  for (const [at, text] of lines.entries()) {
    const [, indent, key = '', written = ''] = KEY.exec(text) ?? [];
    if (indent === '') inTodos = key === 'todos';
    else if (inTodos && indent?.includes('-')) column ??= indent.length;
    if (indent === '') top.set(key, (value = { written, line: at + 1 }));
    else if (inTodos && indent && indent.length === column) {
      if (indent.includes('-')) todos.push(new Map());
      todos.at(-1)!.set(key, (value = { written, line: at + 1 }));
    } else if (value) value.written += `\n${text}`;
  }
  return { top, todos };
}

function textOf(value: Value | undefined): string {
  const written = value?.written.trim() ?? '';
  const yaml = /^["'|>]/.test(written) ? parseYaml(`value: ${written}`) : undefined;
  return yaml?.errors.length === 0
    ? String(yaml.get('value')).trim()
    : written
        .split('\n')
        .map((line) => line.trim())
        .join(' ');
}
