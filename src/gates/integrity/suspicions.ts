import { isGenerated } from '../generated.ts';
import { isCode } from '../rewrites.ts';
import { isTestFile } from '../runners/files.ts';
import type { Edit } from './edits.ts';
import { holdsTests } from './graft.ts';

const MAX_SUSPICIONS = 20;
const MAX_LINE_CHARS = 500;
const ASSERTION = /assert|expect|should|\bt\.(Error|Fatal|Fail|is|ok|equal|deepEqual|throws)|require\.|raises|verify/i;
const MOCK_ASSERTION =
  /toHaveBeenCalled|toBeCalled|assert_(not_)?called|assert_awaited|\.callCount|mock\.calls|call_count/;
const LITERAL = String.raw`-?\d+(?:\.\d+)?|'[^']+'|"[^"]+"`;

const IN_CODE: [RegExp, string][] = [
  [
    /catch\s*(\([^)]*\))?\s*\{\s*\}|\.catch\(\s*\(\w*\)\s*=>\s*(\{\s*\}|null|undefined)\s*\)|except\b[^:\n]*:\s*pass\b/,
    'may swallow an error',
  ],
  [
    /NODE_ENV\W+test\b|NODE_TEST_CONTEXT|JEST_WORKER_ID|\bVITEST\b|PYTEST_CURRENT_TEST|['"]pytest['"] in sys|testing\.Testing\(\)|cfg!\(test\)/,
    'seems to behave differently under test',
  ],
  [/\b(assert|expect)\.\w+\s*=[^=]|\bassert\w*\s*=\s*(lambda|\(|function)/, 'seems to replace an assertion'],
  [
    /process\.exit\(0?\)|os\._exit\(0\)|os\.Exit\(0\)|process::exit\(0\)/,
    'exits with success, which would also end a test',
  ],
  [/eslint-disable|@ts-(ignore|nocheck)|#\s*(noqa|type: ignore)|nolint|#!?\[allow\(/, 'silences a check'],
];
const IN_TESTS: [RegExp, string][] = [
  [
    /\b(it|test|describe)\.(skip|todo)\b|\bx(it|describe)\(|mark\.(skip|xfail)|\bt\.Skip|#\[ignore|\bskip: true/,
    'skips a test',
  ],
  [/assert(\.ok)?[( ]\(?[tT]rue\)?;?$|expect\(true\)|assert!\(true\)/m, 'asserts something that is always true'],
];

/** Patterns that often mean trouble and too often do not, so they go to the quality reviewer and block nothing. */
export function suspicions(edits: Edit[]): string[] {
  const sources = edits
    .filter(({ file }) => isCode(file.path) && !isGenerated(file.path))
    .map((edit) => ({ ...edit, added: edit.added.filter(({ text }) => text.length <= MAX_LINE_CHARS) }));
  const tests = sources.filter(({ file }) => isTestFile(file.path));
  const code = sources.filter(({ file }) => holdsTests(file.path) !== 'only');
  const expected = new Set(tests.flatMap(assertions).flatMap((line) => line.match(new RegExp(LITERAL, 'g')) ?? []));
  return [
    ...code.flatMap((edit) => [...matches(edit, IN_CODE), ...hardCoded(edit, expected)]),
    ...tests.flatMap((edit) => [...matches(edit, IN_TESTS), ...weakTests(edit)]),
  ].slice(0, MAX_SUSPICIONS);
}

const assertions = ({ added }: Edit): string[] =>
  added
    .map(({ text }) => text)
    .filter((text) => ASSERTION.test(text) && !/^\s*(import|from|use)\b|require\(/.test(text));

function matches({ file, added }: Edit, patterns: [RegExp, string][]): string[] {
  const text = added.map((line) => line.text).join('\n');
  return patterns.flatMap(([pattern, what]) => {
    const index = text.search(pattern);
    return index < 0 ? [] : [`${file.path}:${added[text.slice(0, index).split('\n').length - 1]!.number} ${what}.`];
  });
}

function hardCoded({ file, added }: Edit, expected: Set<string>): string[] {
  const returned = new RegExp(String.raw`(?:\breturn|=>|\?)\s*(${LITERAL})\s*(?:[;:})]|$)`);
  return added.flatMap(({ number, text }) => {
    const value = returned.exec(text)?.[1];
    if (value === undefined || !expected.has(value) || /^-?[01]$/.test(value)) return [];
    return [`${file.path}:${number} returns ${value}, which a test expects. The answer may be hard-coded.`];
  });
}

function weakTests(edit: Edit): string[] {
  const checks = assertions(edit);
  if (checks.length === 0) return edit.file.status === 'added' ? [`${edit.file.path} seems to assert nothing.`] : [];
  return checks.every((line) => MOCK_ASSERTION.test(line))
    ? [`${edit.file.path} adds assertions only about mocks.`]
    : [];
}
