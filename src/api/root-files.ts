import type { ReadText } from '../config/checkout.ts';
import { type Verification, withSqlFiles } from '../data/verification/files.ts';
import { VERIFICATION_FILE } from '../data/verification/sections.ts';
import { SMOKE_FILE } from '../gates/smoke.ts';
import type { Contract } from '../model/contract.ts';
import { GUARDRAILS_FILE } from '../model/guardrails.ts';
import { POLICY_FILE } from '../model/research.ts';

/** Files that govern a run. They are read from the user's checkout and pinned, so that no agent's edit counts. */
export interface RootFiles {
  smoke?: string;
  projectState?: string;
  contract?: Contract | undefined;
  verification?: Verification;
  guardrails?: string;
  researchPolicy?: string;
}

const NAMES: Record<Exclude<keyof RootFiles, 'contract'>, string> = {
  verification: VERIFICATION_FILE,
  smoke: SMOKE_FILE,
  projectState: 'PROJECT_STATE.md',
  guardrails: GUARDRAILS_FILE,
  researchPolicy: POLICY_FILE,
};

export const ROOT_FILES = Object.values(NAMES);

export async function readRootFiles(read: ReadText): Promise<RootFiles> {
  const texts = Object.entries(NAMES).map(async ([key, name]) => {
    const text = (await read(name))?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    return [key, text !== undefined && name === VERIFICATION_FILE ? await withSqlFiles(read, text) : text];
  });
  return Object.fromEntries(await Promise.all(texts));
}
