import { readdir, readFile, realpath } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';

const FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
const RULES = '.claude/rules';
/** Claude Code's way to include one file in another. */
const IMPORT = /^@(\S+\.md)[ \t]*\r?$/gm;

/** The repository's own guidance for agents. Their own loading of it is off, as that would also run its hooks. */
export async function readGuidance(root: string): Promise<string> {
  const inside = `${await realpath(root)}${sep}`;
  const rules = await readdir(join(root, RULES), { recursive: true }).catch(() => []);
  const ruleFiles = rules.filter((name) => name.endsWith('.md')).map((name) => join(RULES, name));
  const paths = [...FILES, ...ruleFiles.toSorted()].map((file) => join(root, file));
  const texts = new Set<string>();
  const seen = new Set<string>();
  for (const path of paths) {
    const real = await realpath(path).catch(() => '');
    if (!real.startsWith(inside) || seen.has(real)) continue;
    seen.add(real);
    const text = await readFile(real, 'utf8').catch(() => '');
    for (const [, imported] of text.matchAll(IMPORT)) paths.push(join(dirname(real), imported!));
    texts.add(text.replace(IMPORT, '').trim());
  }
  return [...texts].filter(Boolean).join('\n\n');
}
