import { isJavaScriptLoadError } from './javascript-errors.ts';
import { readRecords } from './records.ts';
import type { Runner } from './runner.ts';

const preload = String.raw`
if (/\/jest[^/]*\/bin\/jest\.js$|\/react-scripts\/scripts\/test\.js$/.test(script)) {
  unhook();
  globalThis[Symbol.for('greenlit.jest')] = { openReport, describeError };
  const named = argv.some((option) => option.startsWith('--reporters'));
  const reporters = [...(named ? [] : ['default']), path.join(__dirname, 'jest-reporter.cjs')];
  const bail = argv.some((option) => /^(-b|--bail)\b/.test(option)) ? [] : ['--bail=0'];
  editOptions(/^(-u|--update-?[sS]napshot|--watch|--watchAll)(=true)?$/, [...bail, ...reporters.map((name) => '--reporters=' + name)]);
}
`;

// Workers send failures as text, so the error is read back from its stack.
const reporter = String.raw`
const { stripVTControlCharacters } = require('node:util');
const { openReport, describeError } = globalThis[Symbol.for('greenlit.jest')];

function fromStack(text) {
  const stack = stripVTControlCharacters(text).replace(/^\s*● Test suite failed to run\s*/, '');
  const [, name, message] = /^(?:(\w*Error): )?(.*?)(?:\n\s+at |$)/s.exec(stack);
  return describeError({ name, message, stack });
}

module.exports = class {
  onRunStart() {
    this.write = openReport('jest');
  }
  onTestResult(_, { testFilePath: file, testResults, testExecError, failureMessage }) {
    if (testExecError) {
      // The cause of a syntax error comes after a page of general advice.
      const error = fromStack((failureMessage ?? testExecError.message).replace(/.*\n\s*Details:\s*/s, ''));
      this.write({ file, status: 'fail', cause: testResults.length ? 'setup' : 'load', error });
    }
    for (const { ancestorTitles, title, status, failing, failureMessages: [failure = ''] } of testResults) {
      const test = { file, names: [...ancestorTitles, title] };
      const cause = /_callCircusHook|ms for a hook/.test(failure) ? 'setup' : undefined;
      if (status === 'failed') this.write({ ...test, status: 'fail', cause, error: fromStack(failure) });
      else this.write({ ...test, status: status === 'passed' && !failing ? 'pass' : 'skip' });
    }
  }
  onRunComplete() {
    this.write({ end: true });
  }
};
`;

export const jest: Runner = {
  id: 'jest',
  preload,
  files: { 'jest-reporter.cjs': reporter },
  read: (path) => readRecords('jest', path, isJavaScriptLoadError),
};
