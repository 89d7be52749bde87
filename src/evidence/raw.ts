import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type CommandResult, readReceipt, type Receipt, succeeded } from '../gates/bench.ts';
import { unproved } from '../gates/integrity/red-tests.ts';
import { failingTests, testId } from '../gates/test-names.ts';
import type { GateResult } from '../model/gates.ts';
import { safeName } from '../model/paths.ts';
import type { NamedTest } from '../model/reports.ts';
import { findSecrets } from '../secrets/find.ts';
import { type Files, sha256 } from './files.ts';
import type { RecordedRun } from './provenance.ts';

/** A runner's summary is at the end, so more of that is kept. */
const HEAD_BYTES = 16 * 1024;
const TAIL_BYTES = 48 * 1024;

/** The files that the layout requires, with what each says when nothing ran for it. */
const REQUIRED: Record<string, string> = {
  'raw/build.txt': 'No build command ran for this task.',
  'raw/test-unit.txt': 'No test command ran for this task.',
  'raw/test-integration.txt': 'No smoke test ran for this task.',
  'raw/lint.txt': 'No lint command ran for this task.',
};
const FILE_NAMES = new Map([
  ['test', 'test-unit'],
  ['smoke', 'test-integration'],
]);

interface Source {
  name: string;
  receipt: Receipt;
  result: CommandResult;
  repeatable: boolean;
}

/** The output of the commands behind these gates. Nothing runs for it. `folder` is the run's. */
export function gatherRuns(folder: string, gates: GateResult[], own: NamedTest[]): { runs: RecordedRun[]; raw: Files } {
  const raw: Files = new Map();
  const runs = sources(folder, gates).map(({ name, receipt: { commit, tree }, result, repeatable }): RecordedRun => {
    let path = `raw/${FILE_NAMES.get(name) ?? safeName(name)}.txt`;
    while (raw.has(path)) path = path.replace(/\.txt$/, '_.txt');
    const { command, exitCode, timedOut } = result;
    const { text, cut } = readLog(join(folder, result.log));
    const exit = timedOut ? 'none, it timed out' : (exitCode ?? 'none, it did not finish');
    raw.set(path, Buffer.from(`commit: ${commit}\ntree: ${tree}\nexit code: ${exit}\n\n${text}`));
    const proved = name === 'test' && result.runners.length > 0 ? own : [];
    return {
      name,
      command,
      exit_code: exitCode,
      succeeded: succeeded(result),
      commit,
      tree,
      path,
      sha256: sha256(raw.get(path)!),
      bytes_cut: cut,
      repeatable: repeatable && !result.setupFailed,
      passing: proved.filter((test) => unproved([test], result).length === 0).map(({ file, name }) => ({ file, name })),
      failing: failingTests(result).map(testId),
    };
  });
  for (const [path, absence] of Object.entries(REQUIRED)) {
    if (!raw.has(path)) raw.set(path, Buffer.from(`NOT RUN. ${absence}\n`));
  }
  return { runs, raw };
}

function sources(folder: string, gates: GateResult[]): Source[] {
  const logs = new Map(gates.flatMap(({ name, log }) => (log ? [[name, log] as const] : [])));
  const behind = (gate = ''): Omit<Source, 'repeatable'>[] => {
    const receipt = logs.has(gate) ? readReceipt(folder, logs.get(gate)!) : undefined;
    return receipt ? Object.entries(receipt.results).map(([name, result]) => ({ name, receipt, result })) : [];
  };
  // Each of these also builds first, which the suite's own build stands for.
  const besidesBuild = (gate: string): ReturnType<typeof behind> => behind(gate).filter(({ name }) => name !== 'build');
  // The merge queue's run is of the very tree that lands.
  const suite = ['merge', 'tests', 'build', 'typecheck', 'lint'].find((gate) => logs.has(gate));
  return [
    ...behind(suite).map((each) => ({ ...each, repeatable: true })),
    ...besidesBuild('task-commands').map((each, at) => ({ ...each, name: `task-command-${at + 1}`, repeatable: true })),
    // RED ran on other code, and a smoke test reaches real services.
    ...['red', 'smoke'].flatMap((name) => besidesBuild(name).map((each) => ({ ...each, name, repeatable: false }))),
  ];
}

function readLog(path: string): { text: string; cut: number } {
  if (!existsSync(path)) return { text: '[The log of this command is gone.]\n', cut: 0 };
  const descriptor = openSync(path, 'r');
  const read = (start: number, length: number): string => {
    const bytes = Buffer.alloc(length);
    return fitToShare(bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, start)));
  };
  try {
    const { size } = fstatSync(descriptor);
    const cut = size - HEAD_BYTES - TAIL_BYTES;
    if (cut <= 0) return { text: read(0, size), cut: 0 };
    const gap = `\n[CUT: ${cut} of this log's ${size} bytes are left out here.]\n`;
    return { text: read(0, HEAD_BYTES) + gap + read(size - TAIL_BYTES, TAIL_BYTES), cut };
  } finally {
    closeSync(descriptor);
  }
}

/** Known secrets were masked when the log was written. A bundle travels, so what only looks like one goes too. */
function fitToShare(log: string): string {
  const text = stripVTControlCharacters(log);
  let shared = '';
  let from = 0;
  for (const { kind, start, end } of findSecrets(text).sort((a, b) => a.start - b.start)) {
    shared += `${text.slice(from, start)}[masked: ${kind}]`;
    from = Math.max(from, end);
  }
  return shared + text.slice(from);
}
