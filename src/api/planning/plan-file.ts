import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GreenlitError } from '../../model/errors.ts';

export function requireFree(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  throw new GreenlitError('usage', `${path} exists, and a plan never replaces a file.`, {
    hint: 'Give another path with --out, or leave that out to have a free name chosen.',
  });
}

export function defaultPlanPath(root: string, title: string): string {
  const slug = [...title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')].slice(0, 50).join('');
  return join(root, 'docs', 'plans', `${slug.replace(/^-|-$/g, '') || 'plan'}.md`);
}

/** Writes to the path, or beside it under a numbered name when another file is there. Returns where the plan is. */
export function writePlanFile(wanted: string, text: string): string {
  for (let number = 1; ; number++) {
    const path = number === 1 ? wanted : wanted.replace(/(\.\w+)?$/, `-${number}$1`);
    try {
      mkdirSync(dirname(path), { recursive: true });
      const found = lstatSync(path, { throwIfNoEntry: false });
      if (!found) writeFileSync(path, text, { flag: 'wx' });
      if (!found || (found.isFile() && readFileSync(path, 'utf8') === text)) return path;
    } catch (cause) {
      throw new GreenlitError(
        'usage',
        `The plan cannot be written to ${path} (${(cause as NodeJS.ErrnoException).code}).`,
        {
          hint: 'Run the command again with --out and another path. No turn is paid for twice.',
          cause,
        },
      );
    }
  }
}
