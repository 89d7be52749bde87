import { isJavaScriptLoadError } from './javascript-errors.ts';
import { readRecords } from './records.ts';
import type { Runner } from './runner.ts';

// A reporter added through NODE_OPTIONS makes Node refuse a command that names one reporter of its own, and never
// learns of tests lost to process.exit(). So the hook listens to the event stream inside each test file's process.
const preload = String.raw`
const EventEmitter = require('node:events');
const isChild = Boolean(env.NODE_TEST_CONTEXT);
const isRunner = !isChild && process.execArgv.includes('--test');
// Without isolation, Node makes the stream before it loads this hook.
if (isRunner && /test-isolation[= ]none/.test(process.execArgv.join(' '))) return unhook();
const usesNodeTest = () => process.moduleLoadList.includes('NativeModule test');
const open = [];
let write, crash, queued = 0, reported = 0, failed = false, drained = false;

// Code under test that swaps an assertion out would make every test pass.
let replacedAssertion = () => undefined;
function watchAssertions() {
  const assert = require('node:assert');
  const originals = [assert, assert.strict].flatMap((owner) => Object.entries(owner).map(([name, was]) => ({ owner, name, was })));
  replacedAssertion = () => originals.find(({ owner, name, was }) => owner[name] !== was)?.name;
}

function begin() {
  watchAssertions();
  unhook();
  write = openReport('node');
  write({ subject: script });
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
  const test = { file: script, names };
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

const fileFailure = (error) => ({
  file: script,
  status: 'fail',
  cause: usesNodeTest() && !reported ? 'load' : undefined,
  error: describeError(error),
});

function onCrash(error) {
  crash ??= fileFailure(error);
  if (!write && !isRunner && usesNodeTest()) begin();
  // When the runner's own handler throws the error again, there is no exit event.
  write?.({ ...fileFailure(error), ifLast: true, end: true });
}

function onExit(code) {
  if (!write) return;
  const replaced = replacedAssertion();
  if (replaced) write({ file: script, status: 'fail', cause: 'setup', error: { message: 'assert.' + replaced + ' was replaced while the tests ran.' } });
  if (code !== 0 && !failed) write(crash ?? fileFailure('The process exited with code ' + code));
  // A script that asserts without node:test is one test.
  if (code === 0 && !usesNodeTest()) write({ file: script, status: 'pass' });
  const cutShort = reported < queued || (queued === 0 && !drained && usesNodeTest());
  write({ end: !cutShort || (code !== 0 && reported === 0) });
}

function listen(stream, first) {
  // A process whose tests are files only gathers what its children report.
  if (!isChild && (!first.file || path.resolve(first.name) === first.file)) return;
  if (!write) begin();
  queued++;
  for (const event of ['test:enqueue', 'test:start', 'test:pass', 'test:fail']) {
    stream.on(event, (data) => onEvent(event, data));
  }
}

// Only the first stream is the real one: tests that a filter leaves out "pass" in a second.
const { init } = EventEmitter;
let found = false;
EventEmitter.init = function (...options) {
  init.apply(this, options);
  if (found || this.constructor?.name !== 'TestsStream') return;
  found = true;
  this.once('test:enqueue', (first) => listen(this, first));
};

const only = isRunner || isChild ? JSON.parse(fs.readFileSync(path.join(__dirname, 'only.json'), 'utf8')) : null;
if (isRunner) openReport('node')({ end: true });
// A file that is not wanted would cost a start of Node only to exit, as it still does where this does not spot it.
if (isRunner && only) {
  const { prototype } = require('node:child_process').ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const last = options.args.at(-1);
    const unwanted = options.file === process.execPath && fs.existsSync(last) && !only.includes(fs.realpathSync(last));
    return spawn.call(this, unwanted ? { ...options, file: '/bin/sh', args: ['sh', '-c', ''] } : options);
  };
}
if (isChild) {
  if (only && !only.includes(script)) process.exit(0);
  begin();
}
process.on('uncaughtExceptionMonitor', onCrash);
process.on('beforeExit', () => (drained = true));
process.on('exit', (code) => onExit(Number(process.exitCode ?? code)));
`;

export const nodeTest: Runner = {
  id: 'node',
  preload,
  read: (path) => readRecords('node:test', path, isJavaScriptLoadError),
};
