/**
 * Stands in for `go test`. It adds -json, writes a record for each verdict, and prints what the command asked for.
 * A panic ends a whole package, so the package is run again without the tests that have a verdict.
 */
export const GO_WRAPPER = String.raw`'use strict';
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { createInterface } = require('node:readline');

const MAX_RERUNS = 50;
const MAX_OUTPUT_CHARS = 4000;
const SWITCH = /^--?(v|race|short|cover|json|a|n|x|work|trimpath|benchmem|fullpath|msan|asan|modcacherw|buildvcs|artifacts)$|=/;

const report = fs.openSync(path.join(__dirname, 'reports', 'go.' + process.hrtime.bigint() + '.' + process.pid), 'a');
const write = (record) => fs.writeSync(report, JSON.stringify(record) + '\n');

const given = process.argv.slice(3).filter((argument) => !/^--?failfast(=true)?$/.test(argument));
const own = given.includes('-args') ? given.slice(0, given.indexOf('-args')) : given;
const isPackage = (argument, at) => !argument.startsWith('-') && (!own[at - 1]?.startsWith('-') || SWITCH.test(own[at - 1]));
const has = (flag) => own.some((argument) => new RegExp('^--?' + flag + '(=|$)').test(argument));
const asked = { json: has('json'), verbose: has('v') };

const packages = new Map();
const builds = new Map();
const grow = (text = '', more) => (text.length < MAX_OUTPUT_CHARS ? text + more.slice(0, MAX_OUTPUT_CHARS) : text);

function endTest(state, id, test, status) {
  const output = state.running.get(test) ?? '';
  state.running.delete(test);
  state.judged.add(test.split('/')[0]);
  state.failed ||= status === 'fail';
  state.panicked ||= status === 'fail' && /^panic: /m.test(output);
  write({ package: id, test, status, output: status === 'fail' ? output : undefined });
  return status === 'fail' ? output : '';
}

function endPackage(state, { Package: id, Action: action, FailedBuild: build }) {
  const crashed = action === 'fail' && !state.concluded;
  const interrupted = crashed && !state.panicked ? [...state.running.keys()].reverse() : [];
  const printed = interrupted.map((test) => endTest(state, id, test, 'fail')).join('');
  if (action === 'fail' && !state.failed) {
    write({ package: id, status: 'fail', output: builds.get(build) ?? state.output, built: !/ \[(build|setup) failed\]/.test(state.output) });
  }
  if (action === 'pass' && !state.concluded) write({ cutShort: id });
  state.again = crashed && state.failed && !state.timedOut;
  Object.assign(state, { running: new Map(), concluded: false, failed: false, panicked: false });
  return printed;
}

/** Returns the text that the command would have printed. */
function onEvent(event) {
  const { Action: action, Package: id, Test: test, Output: output = '' } = event;
  if (action === 'build-output') builds.set(event.ImportPath, grow(builds.get(event.ImportPath), output));
  if (!id) return output;
  if (!packages.has(id)) packages.set(id, { running: new Map(), announced: new Set(), judged: new Set() });
  const state = packages.get(id);
  const isVerdict = ['pass', 'fail', 'skip'].includes(action);
  state.timedOut ||= output.startsWith('panic: test timed out');
  if (/^\s*--- (PASS|FAIL|SKIP): /.test(output)) state.announced.add(test);
  // When the process exits during a test, go gives that test the verdict of the whole package.
  if (!test || (isVerdict && !state.announced.delete(test) && !test.startsWith('Benchmark'))) {
    state.concluded ||= /^(PASS|FAIL)\n$/.test(output);
    state.output = grow(state.output, output);
    return isVerdict ? endPackage(state, event) : output;
  }
  const failure = isVerdict ? endTest(state, id, test, action) : '';
  if (action === 'run' && !test.startsWith('Benchmark')) state.running.set(test, '');
  if (state.running.has(test) && !output.startsWith('=== ')) state.running.set(test, grow(state.running.get(test), output));
  return asked.verbose ? output : failure;
}

async function goTest(options) {
  const all = ['test', '-json', ...(has('count') ? [] : ['-count=1']), ...options, ...given.slice(own.length)];
  const child = spawn('go', all, { stdio: ['inherit', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  for await (const line of createInterface({ input: child.stdout })) {
    const text = line.startsWith('{"') ? onEvent(JSON.parse(line)) : line + '\n';
    const broken = /^FAIL\t(\S+) \[(build|setup) failed\]/.exec(line);
    if (broken) write({ package: broken[1], status: 'fail', output: line });
    if (!process.stdout.write(asked.json ? line + '\n' : text)) await once(process.stdout, 'drain');
  }
  return (await closed)[0] ?? 1;
}

(async () => {
  process.exitCode = await goTest(own);
  const flags = own.filter((argument, at) => !isPackage(argument, at));
  for (const [id, state] of has('skip') ? [] : packages) {
    for (let round = 0; state.again && round < MAX_RERUNS; round++) {
      state.again = false;
      await goTest([id, ...flags, '-skip=^(' + [...state.judged].join('|') + ')$']);
    }
    if (state.again) write({ cutShort: id });
  }
  write({ end: true });
})();
`;
