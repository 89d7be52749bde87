// Starts the built command, and finds what it left running without asking it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const BIN = process.env.GREENLIT_BIN ?? fileURLToPath(new URL('../../dist/greenlit.js', import.meta.url));

const tagOf = (project) => `${basename(project.scratch)}/`;

export function launch(project, number, onEvent) {
  const env = { ...project.env, CHAOS_LAUNCH: `${tagOf(project)}${number}/` };
  const child = spawn(process.execPath, [BIN, 'run', 'plan.md', '--json'], { cwd: project.root, env });
  // A kill can cut a line short.
  createInterface(child.stdout).on('line', (line) => line.endsWith('}') && onEvent(JSON.parse(line)));
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
  return { child, ended: ended.then(([[code, signal], stderr]) => ({ code, signal, stderr })) };
}

export const status = ({ root, env }) =>
  JSON.parse(execFileSync(process.execPath, [BIN, 'status', '--json'], { cwd: root, env, encoding: 'utf8' }));

/** The live processes that descend from this project's launches, by the variable that each inherits. */
export function descendants(project) {
  const withEnvironment = process.platform === 'darwin' ? '-E' : 'e';
  const table = execFileSync('ps', ['-A', '-ww', withEnvironment, '-o', 'pid=,command='], { maxBuffer: Infinity });
  return table
    .toString()
    .split('\n')
    .flatMap((line) => {
      const number = line.split(`CHAOS_LAUNCH=${tagOf(project)}`)[1];
      return number === undefined ? [] : [{ pid: Number.parseInt(line), launch: Number.parseInt(number), line }];
    });
}
