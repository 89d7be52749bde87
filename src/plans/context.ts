import { lstat, readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Plan } from '../model/plan.ts';
import { joinText } from './markdown/shared-text.ts';

const COMPANIONS: Record<string, string[]> = {
  'spec-kit': ['spec.md', 'plan.md', 'data-model.md'],
  kiro: ['requirements.md', 'bugfix.md', 'design.md'],
  openspec: ['proposal.md', 'design.md'],
};
/** In characters. The preamble is paid for in every turn of every task. */
const BUDGET = 60_000;

/** Adds the spec and design files that lie beside a plan to its preamble. `name` is the plan's path as it is shown. */
export async function withContext(plan: Plan, path: string, name: string): Promise<Plan> {
  const folder = dirname(path);
  // These tools are not always followed closely enough for the content to tell them apart.
  const isToolFile = plan.dialect in COMPANIONS || basename(path) === 'tasks.md';
  if (!isToolFile) return plan;
  const names = basename(path) === 'tasks.md' ? Object.values(COMPANIONS).flat() : COMPANIONS[plan.dialect]!;
  const isChange = plan.dialect === 'openspec' && basename(path) === 'tasks.md';
  const specs = isChange ? await readdir(join(folder, 'specs'), { recursive: true }).catch(() => []) : [];
  const deltas = specs.filter((spec) => basename(spec) === 'spec.md').map((spec) => join('specs', spec));

  const files: { shown: string; text: string }[] = [];
  for (const file of new Set([...names, ...deltas.toSorted()].filter((other) => other !== basename(path)))) {
    const text = await readRegularFile(join(folder, file));
    if (text) files.push({ shown: join(dirname(name), file), text });
  }
  if (files.length === 0) return plan;

  const limit = fairShare(files.map(({ text }) => text.length));
  const notes = [`Each task also gets ${files.map(({ shown }) => shown).join(', ')}.`];
  const parts = files.map(({ shown, text }) => {
    if (text.length <= limit) return `# Context from ${shown}\n\n${text}`;
    const kept = text.slice(0, text.lastIndexOf('\n', limit) + 1);
    const lines = kept.split('\n').length - 1;
    notes.push(`${shown} is long, so tasks get its first ${lines} lines and are told where to find the rest.`);
    return `# Context from ${shown}\n\n${kept}\n[Cut after line ${lines}. The rest is in ${shown}.]`;
  });
  return { ...plan, preamble: joinText([plan.preamble, ...parts]), notes: [...plan.notes, ...notes] };
}

/** A link is not followed: it could bring any file of the user's into a prompt. */
async function readRegularFile(path: string): Promise<string | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  return stats?.isFile() ? (await readFile(path, 'utf8')).replace(/\r\n?/g, '\n').trim() : undefined;
}

/** The greatest length to which all can be cut and fit the budget. What a short file leaves goes to the longer ones. */
function fairShare(lengths: number[]): number {
  let left = BUDGET;
  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}
