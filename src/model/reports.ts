export interface NamedTest {
  file: string;
  name: string;
  /** The failure that the writer saw. */
  failure?: string;
}

export interface TestChange {
  file: string;
  reason: string;
}

export interface WriterReport {
  status: 'done' | 'question' | 'blocked';
  summary: string;
  commitMessage?: string;
  tests?: NamedTest[];
  noTest?: string;
  testChanges?: TestChange[];
  question?: string;
  /** Other tasks whose work it must have first. */
  needs?: string[];
}

export interface Criterion {
  text: string;
  status: 'PASS' | 'FAIL' | 'UNKNOWN';
  evidence?: string;
}

export interface Finding {
  severity: 'critical' | 'important' | 'minor';
  message: string;
  /** A: the code, as `path:line`. B: an outside source, as a URL. C: an assumption, with its risk. */
  plane: 'A' | 'B' | 'C';
  evidence: string;
  /** The file that plane A evidence resolved to. Set by the engine. */
  file?: string;
}

export interface ReviewReport {
  verdict: 'approved' | 'rejected';
  criteria: Criterion[];
  findings: Finding[];
}

const SEVERE_ENOUGH = {
  lenient: ['critical'],
  normal: ['critical', 'important'],
  strict: ['critical', 'important', 'minor'],
};

export type Strictness = keyof typeof SEVERE_ENOUGH;

export const sendsBack = ({ severity, plane }: Finding, strictness: Strictness = 'normal'): boolean =>
  SEVERE_ENOUGH[strictness].includes(severity) && plane !== 'C';

export interface PlannerReport {
  order: { task: string; needs: { id: string; reason: string }[] }[];
  questions: { text: string; tasks: string[] }[];
}

/** Where the data-verifier says that the value of one check is stored. */
export interface Lookup {
  check: number;
  table: string;
  column: string;
  aggregate?: 'count' | 'sum' | 'min' | 'max' | 'avg' | undefined;
  joins: { table: string; left: string; right: string }[];
  where: { column: string; operator: '=' | '<>' | '<' | '<=' | '>' | '>='; value: string }[];
}
