import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { GreenlitError } from '../../model/errors.ts';
import type { Reference, Tick } from '../draft.ts';
import { joinText } from '../markdown/shared-text.ts';
import { lineCounter } from './records.ts';

export interface Json {
  root: Node;
  lineAt(offset: number): number;
}

/** Gives nothing for text that does not start as a JSON object. */
export function parseJson(text: string, file: string): Json | undefined {
  if (!/^\s*(?:\/\/.*\n\s*){0,20}\{\s*["}/]/.test(text)) return undefined;
  const lineAt = lineCounter(text);
  const refuse = (problem: string, line?: number): GreenlitError =>
    new GreenlitError('plan-unreadable', `The plan is not valid JSON: ${problem}.`, {
      hint: 'Correct it, or have the tool that wrote it write it again.',
      place: { file, line },
    });
  const errors: ParseError[] = [];
  let root: Node;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true })!;
  } catch {
    throw refuse('it is nested too deeply');
  }
  const [first] = errors;
  if (first) throw refuse(spaced(printParseErrorCode(first.error)), lineAt(first.offset));
  return { root, lineAt };
}

export function fieldsOf(node: Node | undefined): [string, Node][] {
  return node?.type === 'object' ? node.children!.map(({ children }) => [children![0]!.value, children![1]!]) : [];
}

export function field(node: Node | undefined, key: string): Node | undefined {
  return fieldsOf(node).findLast(([name]) => name === key)?.[1];
}

export function elementsOf(node: Node | undefined): Node[] {
  return node?.type === 'array' ? node.children! : [];
}

/** A string or number as text. Anything else is empty. */
export function textOf(node: Node | undefined): string {
  return node?.type === 'string' || node?.type === 'number' ? String(node.value).replace(/\r\n?/g, '\n').trim() : '';
}

/** Absent where the record has no such list. */
export function referencesOf(node: Node | undefined, line: number): Reference[] | undefined {
  return node?.type === 'array'
    ? elementsOf(node)
        .map(textOf)
        .filter(Boolean)
        .map((id) => ({ id, line }))
    : undefined;
}

/** Every field but those that are left out, as Markdown, so that a field which we do not know still reaches the writer. */
export function describeFields(node: Node, leftOut: RegExp): string {
  const described = fieldsOf(node)
    .filter(([key]) => !leftOut.test(key))
    .map(([key, value]) => {
      const text =
        value.type === 'array'
          ? elementsOf(value)
              .map((entry) => `- ${shown(entry)}`)
              .join('\n')
          : shown(value);
      return text && key !== 'description' ? `**${spaced(key)}:**\n\n${text}` : text;
    });
  return joinText(described);
}

/** Sets a field of a record, or adds it where the record lacks it. */
export function setField(record: Node, key: string, value: string | boolean): Pick<Tick, 'start' | 'end' | 'text'> {
  const text = JSON.stringify(value);
  const node = field(record, key);
  if (node) return { start: node.offset, end: node.offset + node.length, text };
  const start = record.children![0]!.offset;
  return { start, end: start, text: `"${key}": ${text}, ` };
}

function shown(node: Node): string {
  return node.type === 'string' || node.type === 'null' ? textOf(node) : JSON.stringify(getNodeValue(node));
}

function spaced(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
}
