import { type Guardrail, GUARDRAILS_FILE, type Prohibition } from '../../model/guardrails.ts';
import { isGenerated } from '../generated.ts';
import { occurrences } from '../guardrails/occurrences.ts';
import { Places } from '../guardrails/places.ts';
import type { Concern, Evidence } from './concern.ts';
import type { Edit } from './edits.ts';

const PROSE = /\.(?:mdx?|rst|txt|adoc)$/i;

/** It names no file, so no declaration lets it through. */
const breach = (what: string, { line, text }: Guardrail): Concern => ({
  files: [],
  text: `${what}, against ${GUARDRAILS_FILE}:${line}: "${text}" No reason lets this through. If the task cannot be done otherwise, report "blocked".`,
});

export async function brokenGuardrails(evidence: Evidence, edits: Edit[]): Promise<Concern[]> {
  const { lab, work, files, guardrails } = evidence;
  if (guardrails.every(({ prohibitions }) => prohibitions.length === 0)) return [];
  const places = new Places((await lab.store.files(work.change.base)).paths);
  const concerns = files.flatMap((file) => {
    const rule = places.ruleAgainst(guardrails, file);
    return rule ? [breach(`${file.path} was ${file.status}`, rule)] : [];
  });
  for (const rule of guardrails) {
    for (const prohibition of rule.prohibitions) {
      const covered = edits.filter(
        ({ file }) => places.appliesTo(prohibition, file.path) && isCode(file.path, prohibition),
      );
      for (const pattern of 'patterns' in prohibition ? prohibition.patterns : []) {
        const found = await newUses(evidence, covered, pattern);
        concerns.push(...found.map((place) => breach(`${place} adds ${pattern}`, rule)));
      }
    }
  }
  return concerns;
}

/** Prose may speak of what code may not do, unless the rule is about prose. */
const isCode = (path: string, { within }: Prohibition): boolean =>
  !isGenerated(path) && (!PROSE.test(path) || within.some((place) => PROSE.test(place) || /^docs?\b/.test(place)));

/** A use that was there before, and was only edited or moved, is not this change's. */
async function newUses({ lab: { store }, work }: Evidence, edits: Edit[], pattern: string): Promise<string[]> {
  const usesAt = async (commit: string, path: string): Promise<number[]> =>
    occurrences(pattern, path, (await store.read(commit, path)) ?? '');
  const word = /\w+/.exec(pattern)?.[0] ?? '';
  const added: string[] = [];
  let growth = 0;
  const suspects = edits.filter((edit) => edit.added.some(({ text }) => text.includes(word)));
  for (const { file, added: lines } of suspects) {
    const uses = await usesAt(work.change.head, file.path);
    const numbers = new Set(lines.map(({ number }) => number));
    added.push(...uses.filter((line) => numbers.has(line)).map((line) => `${file.path}:${line}`));
  }
  if (added.length === 0) return [];
  for (const { file } of edits.filter((edit) => edit.removed > 0 || suspects.includes(edit))) {
    const [now, before] = await Promise.all([usesAt(work.change.head, file.path), usesAt(work.change.base, file.path)]);
    growth += now.length - before.length;
  }
  return growth > 0 ? [...new Set(added)] : [];
}
