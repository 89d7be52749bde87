import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { replaceFile } from './replace-file.ts';

// Fixed, so that a step that runs again after a crash makes the same commit.
const SIGNATURE = 'greenlit <greenlit@localhost> 946684800 +0000';

/** Writes the commit as a loose object. A merge needs three, and `commit-tree` would cost a process for each. */
export function writeInternalCommit(gitDir: string, objectFormat: string, tree: string, parent: string): string {
  const body = `tree ${tree}\nparent ${parent}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\nWork in progress\n`;
  const object = `commit ${body.length}\0${body}`;
  const id = createHash(objectFormat).update(object).digest('hex');
  replaceFile(join(gitDir, 'objects', id.slice(0, 2), id.slice(2)), deflateSync(object));
  return id;
}
