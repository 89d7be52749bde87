import type { GateResult } from '../model/gates.ts';
import type { BuilderEvidence } from '../model/proof.ts';
import type { Judged } from './judgement.ts';
import type { Provenance } from './provenance.ts';

/** All that a bundle says, apart from its raw output. */
export interface Facts {
  id: string;
  provenance: Provenance;
  judged: Judged;
  builder?: BuilderEvidence;
  gates: GateResult[];
  changedFiles: string[];
  /** Why the task failed. */
  failure?: string;
}
