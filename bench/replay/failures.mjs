// Reads failing tests from what a runner prints, as an agent does.
import { relative } from 'node:path';

const FORMATS = [
  // pytest
  /^FAILED (?<file>\S+?\.py)::(?<name>.+?)(?: - (?<failure>.*))?$/gm,
  // go test
  /^--- FAIL: (?<name>\w+) .*(?:\n +\S+\.go:\d+: (?<failure>.*))?/gm,
  // cargo test
  /^---- (?<name>[\w:]+) stdout ----\n+(?:thread .* panicked at .*\n(?<failure>.*))?/gm,
  // vitest
  /^ FAIL +(?<file>\S+) > (?<name>.+)(?=(?:\n FAIL .*)*\n(?<failure>.*))/gm,
  // jest
  /^ {2}● (?!Test suite failed|Console)(?<name>.+)\n\n +(?<failure>.*)/gm,
  // node:test, as TAP and in its own format
  /^ *not ok \d+ - (?<name>[^/\n].*)\n(?: .*\n){1,4}? +location: '(?<file>.+?):\d+:\d+'\n +failureType: 'testCodeFailure'\n +error: (?:[|>]-\n +)?(?<failure>.*)/gm,
  /^test at (?<file>.+?):\d+:\d+\n✖ (?<name>.+) \([\d.]+ms\)\n +(?!'test failed')(?<failure>.*)/gm,
];

/** The test did not get as far as what it checks. */
const MISSING_NAME =
  /\b(Import|ModuleNotFound|Name|Reference|Syntax)Error\b|has no attribute|is not (defined|a function|a constructor)/;

/** The tests that failed on what they check. Where the output names no file, it is the one of `files` that has the name. */
export function failingTests(output, files) {
  const holding = (name) => {
    const last = name.split(/::| › /).at(-1);
    const holders = files.filter(({ after }) =>
      [`${last}(`, `${last}'`, `${last}"`].some((use) => after?.includes(use)),
    );
    return (holders.find(({ path }) => path.endsWith(`/${name.split('::')[0]}.rs`)) ?? holders[0])?.path;
  };
  return FORMATS.flatMap((format) => [...output.matchAll(format)])
    .map(({ groups: { file, name, failure } }) => ({ file: file ? relative('.', file) : holding(name), name, failure }))
    .filter(({ file, failure }) => file && !MISSING_NAME.test(failure ?? ''));
}
