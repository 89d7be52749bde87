import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { damageTo, readFolder, sealOf, writeFolder } from '../evidence/files.ts';
import { GreenlitError } from '../model/errors.ts';
import { BUNDLES } from '../model/evidence.ts';
import { RunFolder, type RunSelector } from './run-folder.ts';

export interface ExportOptions extends RunSelector {
  /** Bundles go to `.agent/tasks/` in this folder. */
  to: string;
  /** Every task that has ended, by default. */
  task?: string;
}

/** Copies a run's bundles out of it. It overwrites nothing. */
export async function exportEvidence(options: ExportOptions): Promise<{ folder: string; seal: string }[]> {
  const { task, to, cwd = process.cwd() } = options;
  const run = await RunFolder.select(options);
  const record = run.read();
  const units = task === undefined ? [...record.tasks.values()] : [record.unit(task)];
  const kept = new Map(units.flatMap((unit) => (unit?.evidence ? [[unit.evidence.folder, unit.evidence.seal]] : [])));
  if (kept.size === 0) {
    throw new GreenlitError(
      'unknown-task',
      `The run has no evidence${task === undefined ? '' : ` for task "${task}"`}.`,
      {
        hint: 'A task has evidence once it has landed or failed. See `greenlit status`.',
      },
    );
  }
  const names = new Set<string>();
  return [...kept].map(([source, seal]) => {
    const name = basename(source);
    // After a plan was renumbered, two tasks may have had one id.
    const folder = resolve(cwd, to, names.has(name) ? seal.slice(0, 12) : '', BUNDLES, name);
    names.add(name);
    const there = readFolder(folder);
    if (existsSync(folder) && (sealOf(there) !== seal || damageTo(there).length > 0)) {
      throw new GreenlitError('usage', `${folder} exists, and holds something else.`, {
        hint: 'Name another folder, or remove that one.',
      });
    }
    writeFolder(folder, readFolder(join(run.path, source)));
    return { folder, seal };
  });
}
