/** Names the hooks folder. A runner's hook removes it, so that runners started by the tests are left alone. */
export const HOOKS_VARIABLE = 'GREENLIT_TEST_HOOKS';
export const PRELOAD_FILE = 'preload.cjs';

/** The program that NODE_OPTIONS loads into every Node process of the test command. */
export const preloadProgram = (parts: string[]): string => String.raw`'use strict';
if (process.env.${HOOKS_VARIABLE} !== __dirname || !require('node:worker_threads').isMainThread) return;
// Under Node's permission model, a process may be unable to write a report.
if (process.permission?.has('fs.write', __dirname) === false) return;
const fs = require('node:fs');
const path = require('node:path');
const { env, argv } = process;
const outside = (list) => list.split(':').filter((entry) => !entry.startsWith(__dirname));

// The shim that started this process took itself off PATH, and package managers still need it.
const withShims = (list = '') => [path.join(__dirname, 'bin'), ...outside(list)].join(':');
env.PATH = withShims(env.PATH);

let script = '';
try {
  script = fs.realpathSync(argv[1]);
} catch {
  // This process runs no script file.
}

// Yarn puts a node of its own ahead of the shim.
if (/\/yarn/.test(script)) {
  const { prototype } = require('node:child_process').ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    options.envPairs = options.envPairs.map((pair) => (pair.startsWith('PATH=') ? 'PATH=' + withShims(pair.slice(5)) : pair));
    return spawn.call(this, options);
  };
}

/** Gives the tests the environment that they would have had without hooks. */
function unhook() {
  delete env.${HOOKS_VARIABLE};
  const restored = {
    NODE_OPTIONS: (env.NODE_OPTIONS ?? '').replace('--require ' + JSON.stringify(__filename), '').trim(),
    PATH: outside(env.PATH).join(':'),
    PYTHONPATH: outside(env.PYTHONPATH ?? '').join(':'),
  };
  for (const [name, value] of Object.entries(restored)) {
    if (value) env[name] = value;
    else delete env[name];
  }
}

/** Returns a function that appends one record. It keeps the originals of what a test may mock. */
function openReport(id) {
  const { writeSync } = fs;
  const { stringify } = JSON;
  const name = [id, process.hrtime.bigint(), process.pid].join('.');
  const descriptor = fs.openSync(path.join(__dirname, 'reports', name), 'a');
  return (record) => void writeSync(descriptor, stringify(record) + '\n');
}

/** Drops the options that match, and puts new ones after the rest. */
function editOptions(dropped, added) {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const kept = argv.slice(2, end).filter((option) => !dropped.test(option));
  argv.splice(2, end - 2, ...kept, ...added);
}

function describeError(error) {
  const text = (value) => String(value ?? '').slice(0, 4000);
  if (typeof error !== 'object' || error === null) return { message: text(error) };
  return { name: text(error.name), code: text(error.code), message: text(error.message), stack: text(error.stack) };
}
${parts.map((part) => `{${part}}`).join('\n')}
`;
