import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { start } from '../support/command.ts';
import { bareEnv, scratchFolder } from '../support/scratch.ts';

export const text = (folder, path) => readFileSync(join(folder, path), 'utf8');
export const json = (folder, path) => JSON.parse(text(folder, path));
export const sha256 = (folder, path) =>
  createHash('sha256')
    .update(readFileSync(join(folder, path)))
    .digest('hex');

/** Edits a file as a careful forger would, with its hash. */
export function forge(folder, path = 'evidence.md') {
  const before = sha256(folder, path);
  writeFileSync(join(folder, path), 'All is well.\n');
  writeFileSync(join(folder, 'SHA256SUMS'), text(folder, 'SHA256SUMS').replace(before, sha256(folder, path)));
}

/** Another machine: a clone, an empty home, no run and no agent. */
export function elsewhere(origin, ...flags) {
  const home = scratchFolder();
  const root = join(home, 'clone');
  const env = bareEnv(home);
  execFileSync('git', ['clone', '-q', '--no-local', ...flags, origin, root], { env });
  const identity = ['-c', 'user.name=Other', '-c', 'user.email=other@example.invalid'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  return { root, env, git, greenlit: (...args) => start(args, { cwd: root, env }).ended };
}

export async function verified({ greenlit }, ...args) {
  const { code, stdout, stderr } = await greenlit('verify', ...args, '--json');
  const result = JSON.parse(stdout);
  expect(code, stderr).toBe(result.holds ? 0 : 1);
  return result;
}

export const refusal = async (place, ...args) => (await verified(place, ...args)).problems.join('\n');

/** What the layout asks of a bundle. */
export function expectLayout(folder, id, overall) {
  const status = expect.stringMatching(/^(PASS|FAIL|UNKNOWN)$/);
  const [string, array] = [expect.any(String), expect.any(Array)];
  const evidence = json(folder, 'evidence.json');
  const verdict = json(folder, 'verdict.json');
  expect(evidence).toMatchObject({ task_id: id, overall_status: overall });
  expect(verdict).toMatchObject({ task_id: id, overall_verdict: overall });
  const { changed_files, commands_for_fresh_verifier, known_gaps } = evidence;
  for (const list of [
    changed_files,
    commands_for_fresh_verifier,
    known_gaps,
    verdict.commands_run,
    verdict.artifacts_used,
  ]) {
    expect(list).toEqual(list.map(() => string));
  }
  for (const each of evidence.acceptance_criteria)
    expect(each).toMatchObject({ id: string, text: string, status, proof: array, gaps: array });
  for (const each of verdict.criteria) expect(each).toEqual({ id: string, status, reason: string });
  for (const path of ['spec.md', 'evidence.md', 'problems.md']) expect(text(folder, path)).toMatch(/^# /);
  for (const name of ['build', 'test-unit', 'test-integration', 'lint'])
    expect(text(folder, `raw/${name}.txt`)).not.toBe('');
  expect(text(folder, 'raw/screenshot-1.png')).toMatch(/^.PNG[^]*Placeholder/);
}
