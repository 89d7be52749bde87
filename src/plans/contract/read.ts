import type { Behaviour, Coder, Duties, Touchpoint } from '../../model/contract.ts';
import { type Document, parseDocument, type ProseLine } from '../markdown/document.ts';
import type { Fault } from './validate.ts';

interface Field {
  label: string;
  line: number;
  depth: number;
  /** The text after the label, then each item listed under it. */
  values: string[];
}

export interface ContractReading extends Duties {
  /** Where each coder, touchpoint and behaviour begins. */
  lines: Map<object, number>;
  faults: Fault[];
}

const CODER = /^(?:coder|task)\s+#?([^\s:]*\d[^\s:]*?|[^\s:]+(?=\s*:))\.?(?:\s|:|$)/i;
const TOUCHPOINT =
  /^touchpoint:?\s+(?:(?:coder|task)s?\s+)?([^\s:,]+)\s*(?:,|\s(?:and|&|→|->)\s)\s*(?:(?:coder|task)\s+)?([^\s:]+)/i;
const FIELD = /^[*_]*(test|assert|surface|files?|out[- ]of[- ]scope|no test)[*_]*\s*:(?:[*_]{2})?\s*(.*)/i;
/** Plans list a test file in this way, and it names no behaviour. */
const TEST_FILE = /^test: \S*[./]\S*$/i;
const LISTS = new Set(['file', 'files', 'out of scope']);
const HEADINGS = 'Put it under a heading such as "### Coder 2: title" or "### Touchpoint 1 and 2".';

/** Finds the parts that the engine enforces. The rest is prose for the agents. */
export function readContract(text: string): ContractReading {
  const document = parseDocument(text);
  const reading: ContractReading = { coders: [], touchpoints: [], lines: new Map(), faults: [] };
  for (const { title, line, prose } of sections(document)) {
    const fields = fieldsOf(prose);
    const [coder, touchpoint] = [CODER.exec(title), TOUCHPOINT.exec(title)];
    const tests = testsOf(fields, reading);
    if (coder) {
      const part = coderOf(coder[1]!, fields, tests);
      reading.coders.push(part);
      reading.lines.set(part, line);
    } else if (touchpoint) {
      const [file] = listOf(fields, 'file', 'files');
      for (const { test, assert } of tests.length > 0 ? tests : [{ test: '', assert: '' }]) {
        const part: Touchpoint = { tasks: touchpoint.slice(1), test, assert, file };
        reading.touchpoints.push(part);
        reading.lines.set(part, line);
      }
    } else if (tests[0]) {
      const message = 'This test belongs to no coder or touchpoint.';
      reading.faults.push({ line: reading.lines.get(tests[0]), message, hint: HEADINGS });
    } else if (/touchpoint/i.test(title)) {
      const item = prose.find(({ starts, text: words }) => starts === 'item' && !/^none\b/i.test(words));
      if (item) reading.faults.push({ line: item.line, message: 'This touchpoint has no named test.', hint: HEADINGS });
    }
  }
  const hidden = document.literals.find(
    (literal) => !literal.language && /^\W*test:.*\n\s*assert:/im.test(literal.text),
  );
  if (hidden) {
    const hint = 'Take away the fence or the indentation around it.';
    reading.faults.push({
      line: hidden.line,
      message: 'A test is named inside a code block, where it does not count.',
      hint,
    });
  }
  return reading;
}

/** A coder's or touchpoint's section takes in the deeper headings under it. */
function sections({ headings, prose }: Document): { title: string; line: number; prose: ProseLine[] }[] {
  const isPart = (title: string): boolean => CODER.test(title) || TOUCHPOINT.test(title);
  const starts = [{ text: '', line: 0, depth: 0 }];
  for (const heading of headings) {
    const open = starts.at(-1)!;
    if (isPart(heading.text) || !isPart(open.text) || heading.depth <= open.depth) starts.push(heading);
  }
  return starts.map(({ text, line }, at) => ({
    title: text,
    line,
    prose: prose.filter((each) => each.line > line && each.line < (starts[at + 1]?.line ?? Infinity)),
  }));
}

function fieldsOf(prose: ProseLine[]): Field[] {
  const fields: Field[] = [];
  let open: Field | undefined;
  for (const { text, line, depth, starts } of prose) {
    const [, label, value = ''] = FIELD.exec(starts === 'heading' ? `${text.replace(/:$/, '')}:` : text) ?? [];
    const listed = open && LISTS.has(open.label) && depth > open.depth;
    if (listed && starts === 'item' && (!label || TEST_FILE.test(`${label}: ${value}`)))
      open!.values.push(label ? value : text);
    else if (label)
      fields.push((open = { label: label.toLowerCase().replaceAll('-', ' '), line, depth, values: [value] }));
    else if (open && !starts) open.values.push(`${open.values.pop()} ${text}`.trim());
    else open = undefined;
  }
  return fields;
}

function testsOf(fields: Field[], { lines }: ContractReading): Behaviour[] {
  const tests: Behaviour[] = [];
  for (const { label, line, values } of fields) {
    const value = values[0]!.replace(/\s+/g, ' ');
    const last = tests.at(-1);
    if (label === 'test') {
      tests.push({ test: value.replace(/^`([^`]*)`$|^["“]([^"“”]*)["”]$/, '$1$2'), assert: '', surface: '' });
      lines.set(tests.at(-1)!, line);
    } else if (last && (label === 'assert' || label === 'surface')) last[label] = value;
  }
  return tests;
}

const valuesOf = (fields: Field[], ...labels: string[]): string[] =>
  fields.flatMap(({ label, values }) => (labels.includes(label) ? values : []));

/** Paths in backticks, or else entries between commas, less any remark in brackets. */
const listOf = (fields: Field[], ...labels: string[]): string[] =>
  valuesOf(fields, ...labels)
    .flatMap((value) => value.match(/(?<=`)[^`]+(?=`)/g)?.filter((_, at) => at % 2 === 0) ?? value.split(/[,;]/))
    .map((entry) => entry.replace(/\s\(.*\)$|^\s*\w+:\s/g, '').trim())
    .filter(Boolean);

const coderOf = (task: string, fields: Field[], behaviours: Behaviour[]): Coder => ({
  task,
  files: listOf(fields, 'file', 'files'),
  outOfScope: listOf(fields, 'out of scope'),
  behaviours,
  noTest: valuesOf(fields, 'no test')[0] || undefined,
});
