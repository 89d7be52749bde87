import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { failingTests } from './failures.mjs';
import { changesOf, git } from './git.mjs';
import { withStubs } from './stubs.mjs';
import { declarations, isTest, withTestsOnly } from './test-changes.mjs';

const MAX_NAMED = 20;
const NO_TEST = {
  'no tests': 'The change adds no test and edits none.',
  'tests pass': 'The tests of this change pass on the code as it is.',
  'no stub': 'The tests cannot reach their checks until the code is written.',
};

const become = (commit) => git('.', 'read-tree', '--reset', '-u', commit);

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  git('.', 'add', '--force', '--', path);
}

function runTests(command, files) {
  const { status, stdout } = spawnSync(`exec 2>&1; ${command}`, {
    shell: true,
    encoding: 'utf8',
    maxBuffer: Infinity,
    env: { ...process.env, CI: 'true' },
  });
  return { passed: status === 0, tests: failingTests(stripVTControlCharacters(stdout), files).slice(0, MAX_NAMED) };
}

/** Applies the commit's tests, and stubs if they need them. `route` says how that went. */
function tryToFail(commit, changes, command) {
  const tested = changes.filter((change) => withTestsOnly(change) !== change.before);
  if (tested.length === 0) return { route: 'no tests' };
  for (const change of tested) {
    if (isTest(change.path)) git('.', 'restore', '--source', commit, '--staged', '--worktree', '--', change.path);
    else write(change.path, withTestsOnly(change));
  }
  const plain = runTests(command, tested);
  if (plain.passed) return { route: 'tests pass' };
  if (plain.tests.length > 0) return { route: 'red', tests: plain.tests };

  for (const change of changes.filter(({ path }) => !isTest(path))) {
    const text = withTestsOnly(change);
    const stubbed = withStubs(change, text);
    if (stubbed !== text) write(change.path, stubbed);
  }
  const { tests } = runTests(command, tested);
  return tests.length > 0 ? { route: 'red on stubs', tests } : { route: 'no stub' };
}

export function red(commit, command) {
  const changes = changesOf('.', commit);
  const { route, tests } = tryToFail(commit, changes, command);
  if (tests) return { route, report: { tests, testChanges: declarations(changes) } };
  become(`${commit}^`);
  return { route, report: { noTest: NO_TEST[route] } };
}

export function green(commit) {
  become(commit);
  return { testChanges: declarations(changesOf('.', commit)) };
}
