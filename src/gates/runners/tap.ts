import { Parser, type Result } from 'tap-parser';
import { failureFrom } from './foreign-failure.ts';
import { endedEarly } from './records.ts';
import { NAME_SEPARATOR, type Report, type TestResult } from './runner.ts';

/** The parser keeps what it is given, so it is given a bounded amount, and nothing that is not TAP. */
const MAX_CHARS = 16 * 1024 * 1024;
const STRUCTURE = /^ *((not )?ok( |$)|\d+\.\.\d+( *#|$)|TAP version \d+$|Bail out!|# Subtest\b)/;
const PLAN = /^\d+\.\.(\d+)/;

function resultOf(point: Result): TestResult {
  const name = point.name || `test ${point.id}`;
  const { message, error, stack } = point.diag ?? {};
  if (point.skip || point.todo) return { file: '', name, status: 'skip' };
  if (point.ok) return { file: '', name, status: 'pass' };
  return { file: '', name, ...failureFrom(name, [message ?? error, stack].filter(Boolean).join('\n')) };
}

/** Gathers the leaves under a parser. A suite's own line follows its children and gives them its name. */
function gather(parser: Parser): TestResult[] {
  const tests: TestResult[] = [];
  let children: TestResult[] = [];
  parser.on('child', (child: Parser) => (children = gather(child)));
  parser.on('assert', (point: Result) => {
    const own = resultOf(point);
    for (const child of children) tests.push({ ...child, name: own.name + NAME_SEPARATOR + child.name });
    const explained = own.status !== 'fail' || children.some(({ status }) => status === 'fail');
    if (children.length === 0 || !explained) tests.push(own);
    children = [];
  });
  return tests;
}

/** Picks TAP out of a command's output, which may hold several streams among other text. */
export class TapReader {
  readonly #streams: string[][] = [[]];
  #size = 0;
  #inDiagnostics = false;
  #planEnded = false;

  read(raw: string): void {
    if (this.#size > MAX_CHARS) return;
    const line = raw.trimEnd();
    const stream = this.#streams.at(-1)!;
    const opens = /^ +---$/.test(line) && stream.length > 0;
    const diagnostic = opens || (this.#inDiagnostics && /^( |$)/.test(line));
    this.#inDiagnostics = diagnostic && !/^ +\.\.\.$/.test(line);
    if (!diagnostic && !STRUCTURE.test(line)) return;
    this.#size += line.length + 32;
    const isPlan = PLAN.test(line);
    const restarts = this.#planEnded || line.startsWith('TAP') || (isPlan && stream.some((other) => PLAN.test(other)));
    if (restarts) this.#streams.push([line]);
    else stream.push(line);
    this.#planEnded = isPlan && !restarts && stream.some((other) => /^(not )?ok/.test(other));
  }

  /** Undefined when the output was not TAP: it had neither a version nor a plan. */
  report(): Report | undefined {
    const streams = this.#streams.filter((lines) => lines.some((line) => PLAN.test(line) || line.startsWith('TAP')));
    if (streams.length === 0) return undefined;
    let whole = this.#size <= MAX_CHARS;
    const tests = streams.flatMap((lines) => {
      const parser = new Parser();
      const gathered = gather(parser);
      parser.end(`${lines.join('\n')}\n`);
      const planned = lines.map((line) => PLAN.exec(line)?.[1]).find(Boolean);
      whole &&= Number(planned) === lines.filter((line) => /^(not )?ok/.test(line)).length;
      return gathered;
    });
    return { runner: 'TAP', tests, incomplete: whole ? undefined : endedEarly('The TAP stream') };
  }
}
