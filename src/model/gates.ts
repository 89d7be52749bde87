export interface GateResult {
  name: string;
  result: 'pass' | 'fail' | 'skipped' | 'inconclusive';
  /** What failed, or why the gate could not say. It is shown to the user and to the writer. */
  detail?: string;
  /** What failed once, and passed when it ran again with no other suite running. */
  flaky?: string[];
  /** The gate's output, relative to the run's folder. */
  log?: string;
}

/** What the mechanical gates made of one commit. */
export interface Checked {
  gates: GateResult[];
  /** Things that no rule can settle, put to the reviewer who can. */
  questions?: { spec: string[]; quality: string[] };
}

export const failures = ({ gates }: Checked): GateResult[] => gates.filter((gate) => gate.result === 'fail');
export const passed = (checked: Checked): boolean => failures(checked).length === 0;
