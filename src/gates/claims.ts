import type { Claim } from '../model/drafting.ts';
import { type Citable, Citations } from './citations.ts';

const ADDRESS = /\b(?:https?|mcp):\/\/[^\s<>"`]+/gi;

export const addressesIn = (evidence: string): string[] =>
  (evidence.match(ADDRESS) ?? []).map((address) => address.replace(/[.,;:)\]']+$/, ''));

/** What a role can prove things by. A plane that is absent is not open to it. */
export interface Proofs {
  A?: Citable;
  /** Why the address may not be cited, if it may not. */
  B?(address: string): string | undefined;
}

/** Looks up the evidence of each claim. `files` are those that plane A cites. */
export async function checkPlanes(claims: Claim[], proofs: Proofs): Promise<{ faults: string[]; files: string[] }> {
  const citations = proofs.A && new Citations(proofs.A);
  const faults: string[] = [];
  const files: string[] = [];
  for (const { text, plane, evidence } of claims) {
    const name = `The claim "${text}"`;
    if (plane === 'C') continue;
    if (!proofs[plane])
      faults.push(`${name} is plane ${plane}, which this role cannot prove. Make it plane C, or leave it out.`);
    else if (plane === 'A') {
      const resolved = await citations!.resolve(evidence);
      if (!resolved) faults.push(`${name} is plane A, so it needs evidence as path:line.`);
      else if ('fault' in resolved) faults.push(`${name} cites ${resolved.fault}.`);
      else files.push(resolved.file);
    } else {
      if (addressesIn(evidence).length === 0)
        faults.push(`${name} is plane B, so it needs an address as its evidence.`);
      for (const address of addressesIn(evidence)) {
        const objection = proofs.B!(address);
        if (objection) faults.push(`${name} cites ${address}, ${objection}.`);
      }
    }
  }
  return { faults, files };
}
