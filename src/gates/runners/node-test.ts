import { isJavaScriptLoadError } from './javascript-errors.ts';
import { readRecords } from './records.ts';
import type { Runner } from './runner.ts';

// A reporter added through NODE_OPTIONS makes Node refuse a command that names one reporter of its own, and never
// learns of tests lost to process.exit(). So the hook listens to the event stream inside each test file's process.
const preload = String.raw`
const { Readable } = require('node:stream');
const isChild = Boolean(env.NODE_TEST_CONTEXT);
const isRunner = !isChild && process.execArgv.includes('--test');
const usesNodeTest = () => process.moduleLoadList.includes('NativeModule test');
const open = [];
let write, crash, queued = 0, reported = 0, failed = false, drained = false;

function begin() {
  unhook();
  write = openReport('node');
  write({ subject: isRunner ? undefined : script });
}

function failure({ error, type }) {
  const thrown = error.cause ?? error;
  // assert.throws() wraps an error that it did not expect.
  const unexpected = /^(throws|rejects)$/.test(thrown.operator) && /^(Reference|Type)Error$/.test(thrown.actual?.name);
  const cause = /hookFailed|cancelledByParent/.test(error.failureType) ? 'setup' : type === 'suite' ? 'load' : undefined;
  return { cause, error: describeError(unexpected ? thrown.actual : thrown) };
}

function onResult(passed, data) {
  reported++;
  const names = [...open.slice(0, data.nesting).map((parent) => parent.name), data.name];
  const test = { file: isRunner ? data.file : script, names };
  const hasChildren = open[data.nesting]?.hasChildren;
  const skipped = (data.skip ?? data.todo ?? data.expectFailure ?? false) !== false;
  if (passed || skipped) {
    if (!hasChildren && (skipped || data.details.type !== 'suite')) write({ ...test, status: skipped ? 'skip' : 'pass' });
  } else if (data.details.error.failureType !== 'subtestsFailed') {
    failed = true;
    write({ ...test, status: 'fail', ...failure(data.details) });
  }
}

function onEvent(type, data) {
  if (type === 'test:enqueue') queued++;
  if (type === 'test:pass' || type === 'test:fail') onResult(type === 'test:pass', data);
  if (type !== 'test:start') return;
  open[data.nesting] = { name: data.name };
  if (open[data.nesting - 1]) open[data.nesting - 1].hasChildren = true;
}

function onExit(code) {
  if (!write && (isRunner || !crash || !usesNodeTest())) return;
  if (!write) begin();
  if (code !== 0 && !failed) {
    const error = describeError(crash ?? 'The process exited with code ' + code);
    write({ file: script, status: 'fail', cause: usesNodeTest() && !reported ? 'load' : undefined, error });
  }
  // A script that asserts without node:test is one test.
  if (code === 0 && !usesNodeTest()) write({ file: script, status: 'pass' });
  const cutShort = reported < queued || (queued === 0 && !drained && usesNodeTest());
  if (!cutShort || (code !== 0 && reported === 0)) write({ end: true });
}

const emit = Readable.prototype.emit;
Readable.prototype.emit = function (type, data) {
  if (type === 'test:enqueue' && this.constructor.name === 'TestsStream') {
    delete Readable.prototype.emit;
    // A process whose tests are files only gathers what its children report.
    const gathers = !isChild && (!data.file || path.resolve(data.name) === data.file);
    if (!gathers && !write) begin();
    for (const event of gathers ? [] : ['test:enqueue', 'test:start', 'test:pass', 'test:fail']) {
      this.on(event, (next) => onEvent(event, next));
    }
  }
  return emit.apply(this, arguments);
};

if (isRunner) openReport('node')({ end: true });
if (isChild) {
  const only = JSON.parse(fs.readFileSync(path.join(__dirname, 'only.json'), 'utf8'));
  if (only && !only.includes(script)) process.exit(0);
  begin();
}
process.on('uncaughtExceptionMonitor', (error) => (crash ??= error));
process.on('beforeExit', () => (drained = true));
process.on('exit', (code) => onExit(Number(process.exitCode ?? code)));
`;

export const nodeTest: Runner = {
  id: 'node',
  preload,
  read: (path) => readRecords('node:test', path, isJavaScriptLoadError),
};
