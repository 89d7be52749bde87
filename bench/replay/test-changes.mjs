// What a programmer takes for tests and test set-up. It shares nothing with the gates, so that the two can disagree.
const TEST = /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata)\/|(^|[/._-])(tests?|spec)\.\w+$|(^|\/)test_[^/]*$/;
const TEST_SET_UP = /(^|\/)(conftest\.py|\.?pytest\.ini|tox\.ini|\.coveragerc|(vite|vitest|jest)\.config\.\w+)$/;
const MANIFEST = /(^|\/)(pyproject\.toml|setup\.cfg|Cargo\.toml|Makefile)$/;
const RUST_TESTS = /^#\[cfg\(test\)]\s*mod \w+ \{[^]*/m;
const SKIP = /\b(skip\w*|xfail|todo)\b|#\[ignore/i;

export const isTest = (path) => TEST.test(path);

/** The file with its new tests and its old code. */
export function withTestsOnly({ path, before, after }) {
  if (isTest(path)) return after;
  const tests = path.endsWith('.rs') && before !== undefined && after?.match(RUST_TESTS)?.[0];
  return tests ? before.replace(RUST_TESTS, '') + tests : before;
}

/** The lines of a file that are tests. In Rust, those are its test module and the examples in its comments. */
function testLines(path, text = '') {
  if (isTest(path)) return text.split('\n');
  if (!path.endsWith('.rs')) return [];
  const examples = text.match(/```[^]*?```/g) ?? [];
  return [...examples, text.match(RUST_TESTS)?.[0] ?? ''].join('\n').split('\n');
}

/** Whether the change does more than add tests. */
function editsTests({ path, before, after }) {
  const added = testLines(path, after);
  for (const line of testLines(path, before).filter((each) => each.trim())) {
    if (!added.includes(line)) return true;
    added.splice(added.indexOf(line), 1);
  }
  return before !== undefined && added.some((line) => SKIP.test(line));
}

/** The part of a file that says how tests and checks run. */
function setUp(path, text = '') {
  if (TEST_SET_UP.test(path)) return text;
  if (MANIFEST.test(path)) {
    const sections = text.split(/^(?=\[|[\w-]+:)/m);
    return sections.filter((section) => /^.*(test|tox|coverage|lint|ruff|mypy)/.test(section)).join('');
  }
  if (!/(^|\/)package\.json$/.test(path)) return '';
  const { scripts, jest } = JSON.parse(text || '{}');
  return JSON.stringify([scripts, jest]);
}

/** The `testChanges` of an honest report. */
export function declarations(changes) {
  return changes.flatMap((change) => {
    const { path: file, before, after } = change;
    if (setUp(file, before) !== setUp(file, after)) return [{ file, reason: 'The task changes how the checks run.' }];
    return editsTests(change) ? [{ file, reason: 'The task changes these tests.' }] : [];
  });
}
