import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SMOKE_FILE } from '../gates/smoke.ts';
import { GUARDRAILS_FILE } from '../model/guardrails.ts';

/** Files that govern a run. They are read from the user's checkout and pinned, so that no agent's edit counts. */
export interface RootFiles {
  smoke?: string;
  projectState?: string;
  guardrails?: string;
}

const NAMES: Record<keyof RootFiles, string> = {
  smoke: SMOKE_FILE,
  projectState: 'PROJECT_STATE.md',
  guardrails: GUARDRAILS_FILE,
};

export const ROOT_FILES = Object.values(NAMES);

export async function readRootFiles(root: string): Promise<RootFiles> {
  const texts = Object.entries(NAMES).map(async ([key, name]) => {
    const text = await readFile(join(root, name), 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    return [key, text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')];
  });
  return Object.fromEntries(await Promise.all(texts));
}
