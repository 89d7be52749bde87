import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { runSuite } from '../../../src/gates/suite.ts';
import { Supervisor } from '../../../src/process/supervisor.ts';
import { scratchFolder, writeFiles } from '../../support/scratch.ts';

export const commitFiles = (files) => ({ paths: Object.keys(files), read: async (path) => files[path] });

/** A project on disk, with a space in every path, whose suite can be run. */
export function project(files) {
  const folder = scratchFolder();
  const workspace = join(folder, 'my project');
  mkdirSync(workspace);
  writeFiles(workspace, files);
  const run = (command, options = {}) =>
    runSuite({
      command,
      workspace,
      env: { npm_config_update_notifier: 'false' },
      files: commitFiles(files),
      scratch: mkdtempSync(join(folder, 'my scratch')),
      timeoutMs: 240_000,
      signal: new AbortController().signal,
      supervisor: new Supervisor(join(folder, 'spool')),
      log() {},
      ...options,
    });
  return { workspace, run };
}

/** One line for each result: the cause of a failure, or else the status. */
export const outcomes = (result) =>
  result.tests.map((test) => `${test.file}: ${test.name}: ${test.cause ?? test.status}`).sort();
