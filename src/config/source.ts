import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import { GreenlitError } from '../model/errors.ts';
import type { Problem } from './problems.ts';

export const CONFIG_FILE = 'greenlit.yaml';

export interface ConfigSource {
  value: unknown;
  /** The error for a problem, placed on the line of its key. */
  fault(problem: Problem): GreenlitError;
}

const SYNTAX_HINT =
  'Indent with spaces, and put quotes around a value that holds ": " or starts with a symbol such as *.';

export function parseSource(written: string): ConfigSource {
  // Settings pasted from a web page hold no-break spaces, which look right and split neither YAML nor a command.
  const text = written.replaceAll('\u00A0', ' ');
  if (text.includes('\0')) throw badConfig('The configuration is not UTF-8 text.', 'Save it in UTF-8.');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const lineAt = (offset?: number): number | undefined =>
    offset === undefined ? undefined : lineCounter.linePos(offset).line;

  const [error] = [...document.errors, ...document.warnings];
  if (error) throw badConfig(...describeSyntax(error, text), lineAt(error.pos[0]));
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw badConfig(`YAML reads *${alias.source} as an alias.`, 'Put it in quotes.', lineAt(alias.range?.[0]));
    },
  });
  // A key with nothing after it, such as a section whose lines are all commented out, is a key left out.
  const value: unknown = document.toJS({ reviver: (_, entry) => entry ?? undefined });
  return {
    value: value ?? {},
    fault: ({ path, message, hint }) => badConfig(message, hint, lineAt(offsetOf(document, path))),
  };
}

function badConfig(message: string, hint: string, line?: number): GreenlitError {
  return new GreenlitError('bad-config', message, { hint, place: { file: CONFIG_FILE, line } });
}

function describeSyntax(error: YAMLError, text: string): [message: string, hint: string] {
  if (error.code === 'MULTIPLE_DOCS')
    return ['There is more than one YAML document.', 'Remove the "---" between them.'];
  if (error.code !== 'DUPLICATE_KEY') return [`This is not valid YAML: ${error.message}.`, SYNTAX_HINT];
  const [key] = /[^\s:"']+/.exec(text.slice(error.pos[0])) ?? [];
  return [`The key "${key}" is a duplicate.`, 'Keep one of the two.'];
}

/** Where the deepest part of the path that is in the file starts. */
function offsetOf(document: Document, path: PropertyKey[]): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const marker = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0];
    node = pair ? pair.value : marker;
  }
  return offset;
}
