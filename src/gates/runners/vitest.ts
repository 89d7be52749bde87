import { isJavaScriptLoadError } from './javascript-errors.ts';
import { readRecords } from './records.ts';
import type { Runner } from './runner.ts';

const preload = String.raw`
if (/\/vitest[^/]*\/(vitest\.mjs|dist\/cli(-wrapper)?\.js)$/.test(script) && !/^(bench|list|init|-v|--version)$/.test(argv[2])) {
  unhook();
  globalThis[Symbol.for('greenlit.vitest')] = { openReport, describeError };
  const named = argv.some((option) => option.startsWith('--reporter'));
  const reporters = [...(named ? [] : ['default']), path.join(__dirname, 'vitest-reporter.mjs')];
  const update = argv.indexOf('--update');
  if (/^(new|all)$/.test(argv[update + 1])) argv.splice(update + 1, 1);
  const bail = argv.some((option) => option.startsWith('--bail')) ? [] : ['--bail=0'];
  editOptions(/^(-u|--update|-w|--watch)(=.*)?$/, [...bail, ...reporters.map((name) => '--reporter=' + name)]);
}
`;

const reporter = String.raw`
const { openReport, describeError } = globalThis[Symbol.for('greenlit.vitest')];
let write;

function report(task, file, names, blocker) {
  const { state, errors = [], hooks = {} } = task.result ?? {};
  const error = describeError(errors[0]);
  const inHook = Object.values(hooks).includes('run');
  if (task.tasks) {
    // Vitest calls the tests behind a failed beforeAll skipped.
    if (errors.length && hooks.beforeAll === 'run') blocker = error;
    else if (errors.length) write({ file, names, status: 'fail', cause: task.tasks.length ? 'setup' : 'load', error });
    return task.tasks.map((child) => report(child, file, [...names, child.name], blocker)).every(Boolean);
  }
  const skipped = state === 'skip' || state === 'todo' || task.mode === 'skip' || task.mode === 'todo';
  if (blocker) write({ file, names, status: 'fail', cause: 'setup', error: blocker });
  else if (skipped || (task.fails && state === 'pass')) write({ file, names, status: 'skip' });
  else if (state === 'pass' || state === 'fail') write({ file, names, status: state, cause: inHook ? 'setup' : undefined, error });
  else return false;
  return true;
}

export default class {
  done = false;
  onInit() {
    write = openReport('vitest');
  }
  onTestRunEnd(modules, errors) {
    this.onFinished(modules.map((module) => module.task), errors);
  }
  // Vitest 2 calls only this, and Vitest 3 both.
  onFinished(files = [], errors = []) {
    if (this.done) return;
    this.done = true;
    const whole = files.map((file) => report(file, file.filepath, [])).every(Boolean);
    for (const error of errors) {
      write({ file: error.VITEST_TEST_PATH, names: ['unhandled error'], status: 'fail', error: describeError(error) });
    }
    write({ end: whole });
  }
}
`;

export const vitest: Runner = {
  id: 'vitest',
  preload,
  files: { 'vitest-reporter.mjs': reporter },
  read: (path) => readRecords('vitest', path, isJavaScriptLoadError),
};
