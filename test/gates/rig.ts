import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Bench } from '../../src/gates/bench.ts';
import { Gates } from '../../src/gates/index.ts';
import { failures } from '../../src/model/gates.ts';
import { Supervisor } from '../../src/process/supervisor.ts';
import { scratchRepository, writeFiles } from '../support/scratch.ts';
import { openPool } from '../workspaces/open.ts';

const { signal } = new AbortController();

/** All that goes back to the writer. Empty when the work passes. */
export const refusal = (checked) =>
  failures(checked)
    .map(({ name, detail }) => `${name}: ${detail}`)
    .join('\n');

export const results = ({ gates }) => Object.fromEntries(gates.map(({ name, result }) => [name, result]));

/** `files` maps each path that the task names to its action. */
const taskWith = (files = {}) => ({
  id: '1',
  verifiesOnly: false,
  commands: [],
  files: Object.entries(files).map(([path, action]) => ({ path, action })),
});

/** The gates on a real repository, with no agent and no workflow. The caller closes it. */
export async function openRig(files, { commands, acceptFailures = false, setup, report }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'greenlit-test-')));
  const repository = scratchRepository(files, scratch);
  const { base } = repository;
  const { pool, store } = await openPool(repository, { setup });
  const folder = join(scratch, 'run');
  const config = { setup, report, copy: [], limits: { testTimeoutMs: 240_000 } };
  const supervisor = new Supervisor(join(scratch, 'processes'));
  const bench = new Bench({ config, store, pool, folder, supervisor, mask: (text) => text });
  const gates = new Gates({ bench, store, commands, start: base, acceptFailures, planPath: 'plan.md', folder });
  const writer = await pool.lease('writer', 'writer');

  /** What a writer's turn leaves when it makes these changes. */
  async function turn(changes, from = base) {
    await writer.checkout(from);
    await writer.prepare(signal, () => {});
    writeFiles(writer.path, changes);
    return { base: from, head: await writer.snapshot(from) };
  }

  return {
    turn,
    close: () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }),
    baseline: () => gates.baseline(base, signal),
    candidate: (work, change) => gates.candidate(taskWith(), { testChanges: [], ...work }, change, signal),
    async red(changes, tests, noTest) {
      const change = await turn(changes);
      const checked = await gates.red(taskWith(), { change, tests, noTest }, signal);
      return { ...checked, change, noTest };
    },
    /** `changes` are the whole of the work, RED's included. */
    async green(changes, { red, names, declares = [], from } = {}) {
      const testChanges = declares.map((file) => ({ file, reason: 'the limit has moved' }));
      return gates.green(taskWith(names), { change: await turn(changes, from), red, testChanges }, signal);
    },
  };
}
