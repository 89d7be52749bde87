import { resolveFromCargo, testLocator } from './cargo-sources.ts';
import { HOOKS_VARIABLE } from './preload.ts';
import { endedEarly, readLines } from './records.ts';
import { NAME_SEPARATOR, type Report, type Runner, type TestResult } from './runner.ts';

const EXIT_MARK = 'greenlit: cargo exited';
const MAX_MESSAGE_CHARS = 2000;
const STATUSES = { ok: 'pass', FAILED: 'fail', ignored: 'skip' } as const;

// Stable Rust has no report format, so its output is read. Quiet runs would name no tests, and uncaptured runs would
// mix what tests print into it.
const shim = `case "$1" in +*) command="$2" ;; *) command="$1" ;; esac
if [ "$command" = test ] || [ "$command" = t ]; then
  report="$(mktemp "$${HOOKS_VARIABLE}/reports/cargo.$$.XXXXXX")"
  unset ${HOOKS_VARIABLE} RUST_TEST_NOCAPTURE
  export CARGO_TERM_QUIET=false CARGO_TERM_COLOR=never
  for argument do
    shift
    case "$argument" in
      -q|--quiet|--nocapture|--no-capture|--no-fail-fast) ;;
      "$command") set -- "$@" "$argument" --no-fail-fast; command=--no-fail-fast ;;
      *) set -- "$@" "$argument" ;;
    esac
  done
  pwd -P > "$report"
  { cargo "$@" 2>&1; echo $? > "\${report%/*}/status.$$"; } | tee -a "$report"
  echo '${EXIT_MARK}' >> "$report"
  exit "$(cat "\${report%/*}/status.$$")"
fi`;

/** One test program's part of the output. */
interface Program {
  label: string;
  locate(names: string[]): string;
  expected?: number;
  results: Map<string, TestResult>;
  /** Once the verdicts are over, all that follows is what the tests printed. */
  verdictsOver: boolean;
}

class CargoOutput {
  readonly programs: Program[] = [];
  readonly compileErrors = new Map<string, TestResult>();
  exited = false;
  #cwd = '';
  #error = '';
  #pending: string | undefined;
  #explained: TestResult | undefined;

  read(line: string): void {
    const program = this.programs.at(-1);
    const started =
      /^ {5}Running (?:(?:unittests )?(.+?) \((.+)\)|`(?![^`]*--crate-name)(\/.+?\/deps\/[\w-]+-[0-9a-f]{16})(?: .*)?`)$/.exec(
        line,
      );
    if (!this.#cwd) this.#cwd = line;
    else if (line.endsWith(EXIT_MARK)) this.exited = true;
    else if (started) this.#start(started[1] ?? started[3]!, testLocator(this.#cwd, started[2] ?? started[3]!));
    else if (line.startsWith('   Doc-tests ')) this.#start(line.trim(), () => '');
    else if (!program) this.#readCompiler(line);
    else if (program.verdictsOver) this.#readFailures(line, program);
    else this.#readVerdicts(line, program);
  }

  #start(label: string, locate: Program['locate']): void {
    this.programs.push({ label, locate, results: new Map(), verdictsOver: false });
    this.#pending = this.#explained = undefined;
  }

  #readCompiler(line: string): void {
    if (/^(error|warning)\b/.test(line)) this.#error = line.startsWith('error') ? line : '';
    const place = /^\s*--> (.+?):\d+:\d+$/.exec(line)?.[1];
    if (!place || !this.#error) return;
    const file = resolveFromCargo(this.#cwd, place);
    if (!this.compileErrors.has(file)) {
      this.compileErrors.set(file, { file, name: file, status: 'fail', cause: 'load', message: this.#error });
    }
    this.#error = '';
  }

  #readVerdicts(line: string, program: Program): void {
    const count = /^running (\d+) tests?$/.exec(line)?.[1];
    if (count) program.expected ??= Number(count);
    program.verdictsOver = /^(failures:$|successes:$|test result: )/.test(line);
    const named = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (.*)/.exec(line);
    // A program that a test starts writes past the capture, and can push the verdict to a later line.
    this.#pending = named?.[1] ?? this.#pending;
    const verdict = /^(ok|FAILED|ignored)(?:$|, )/.exec(named?.[2] ?? line)?.[1] as keyof typeof STATUSES | undefined;
    if (!verdict || !this.#pending || program.results.get(this.#pending)?.status === 'fail') return;
    const failure = verdict === 'FAILED' && { message: '', cause: 'behaviour' as const };
    program.results.set(this.#pending, {
      ...this.#identify(this.#pending, program),
      status: STATUSES[verdict],
      ...failure,
    });
    this.#pending = undefined;
  }

  #identify(printed: string, program: Program): { file: string; name: string } {
    // A doc test's line number would change its name with every edit above it.
    const doc = /^(.+?) - (.*?) ?\(line \d+\)$/.exec(printed);
    if (doc) return { file: resolveFromCargo(this.#cwd, doc[1]!), name: `${doc[2]} (doc test)`.trim() };
    const names = printed.split('::');
    return { file: program.locate(names), name: names.join(NAME_SEPARATOR) };
  }

  #readFailures(line: string, program: Program): void {
    // Since the 2024 edition, doc tests can run in two rounds.
    if (program.label.startsWith('Doc-tests') && /^running \d+ tests?$/.test(line)) {
      this.#start(program.label, program.locate);
      return this.read(line);
    }
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (heading || line === 'failures:' || line === 'stack backtrace:')
      this.#explained = program.results.get(heading ?? '');
    const test = this.#explained;
    if (heading || test?.message === undefined) return;
    if (line.includes("Couldn't compile the test")) test.cause = 'load';
    if (/^thread '.* panicked at /.test(line)) test.message = '';
    else if (test.message.length < MAX_MESSAGE_CHARS && !line.startsWith('note: run with')) {
      test.message += `${line.slice(0, MAX_MESSAGE_CHARS)}\n`;
    }
  }
}

async function read(path: string): Promise<Report> {
  const output = new CargoOutput();
  await readLines(path, (line) => output.read(line));
  const cutShort = output.programs
    .filter(
      ({ expected, results, verdictsOver }) => expected !== undefined && (!verdictsOver || results.size !== expected),
    )
    .map(({ label }) => label);
  if (!output.exited) cutShort.push('cargo test');
  return {
    runner: 'cargo test',
    tests: [...output.compileErrors.values(), ...output.programs.flatMap(({ results }) => [...results.values()])],
    incomplete: cutShort.length > 0 ? endedEarly(cutShort.join(', ')) : undefined,
  };
}

export const cargo: Runner = { id: 'cargo', usedBy: (path) => path.endsWith('.rs'), shims: { cargo: shim }, read };
