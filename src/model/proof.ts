import type { Criterion, Finding } from './reports.ts';
import type { Change } from './work.ts';

/** All that `spec.md` says. It leaves out the task's id, which changes when a plan is renumbered. */
export interface Spec {
  title: string;
  /** The task's text, as written. */
  statement: string;
  /** The engine numbers them AC1, AC2 and so on. */
  criteria: { id: string; text: string }[];
  constraints: string[];
  nonGoals: string[];
}

export interface FrozenSpec extends Spec {
  /** Of `renderSpec(spec)` as UTF-8, in hex. */
  sha256: string;
}

/** What the builder says of one criterion. It proves nothing, and no verifier sees it. */
export interface Claim {
  id: string;
  status: Criterion['status'];
  proof: string[];
  gaps: string[];
}

export interface BuilderEvidence {
  change: Change;
  /** The writers' turns that were finished when it was packed. */
  turns: number;
  summary: string;
  /** One for each criterion, in the spec's order. One that the builder passed over is UNKNOWN. */
  claims: Claim[];
}

/** What a fixer needs. A verifier that knows only the reviewer's report gives none of it. */
export interface Diagnosis {
  why?: string;
  reproduce?: string;
  expected?: string;
  actual?: string;
  files?: string[];
  /** The smallest safe one. */
  fix?: string;
}

export interface Judgement extends Criterion, Diagnosis {
  id: string;
}

export interface ProofVerdict {
  change: Change;
  /** FAIL when a criterion fails or there is a finding, else UNKNOWN when a criterion is, else PASS. */
  overall: Criterion['status'];
  /** One for each criterion, in the spec's order and with its text. */
  criteria: Judgement[];
  /** Only those that send the work back. */
  findings: Finding[];
}

/** Kept as `Work.proof`. The evidence and the verdict are the latest, and each names the change that it is about. */
export interface Proof {
  spec: FrozenSpec;
  evidence?: BuilderEvidence;
  verdict?: ProofVerdict;
}

/** Text from elsewhere stays inside its item, so it cannot start a heading or a criterion of its own. */
const item = (text: string): string => `- ${text.split(/\r\n?|\n/).join('\n    ')}`;
const list = (items: string[]): string => (items.length > 0 ? items.map(item).join('\n') : 'None.');
const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
const quote = (text: string): string => text.trim().replace(/^/gm, '> ').replace(/^> $/gm, '>');
const page = (blocks: string[]): string => `${blocks.join('\n\n')}\n`;

/** The text of `spec.md`. */
export const renderSpec = ({ title, statement, criteria, constraints, nonGoals }: Spec): string =>
  page([
    `# Task spec: ${oneLine(title)}`,
    '## Original task statement',
    quote(statement.trim() || title),
    '## Acceptance criteria',
    list(criteria.map(({ id, text }) => `${id}: ${oneLine(text)}`)),
    '## Constraints',
    list(constraints),
    '## Non-goals',
    list(nonGoals),
  ]);

/** What the verifier said of a criterion that is not PASS, one labelled fact an entry. */
export function diagnosis({ status, why, reproduce, expected, actual, files, fix, evidence }: Judgement): string[] {
  return Object.entries({
    Status: status,
    'Why it is unproved': why,
    Evidence: evidence,
    'To reproduce': reproduce,
    Expected: expected,
    Actual: actual,
    Files: files?.join(', '),
    'Smallest safe fix': fix,
  }).flatMap(([label, value]) => (value ? [`${label}: ${value}`] : []));
}

/** The text of `problems.md`. */
export function renderProblems({ criteria, findings }: Pick<ProofVerdict, 'criteria' | 'findings'>): string {
  const blocks = criteria
    .filter(({ status }) => status !== 'PASS')
    .flatMap((judgement) => [`## ${judgement.id}: ${oneLine(judgement.text)}`, list(diagnosis(judgement))]);
  if (findings.length > 0)
    blocks.push('## Findings', list(findings.map(({ message, evidence }) => `${message} (${evidence})`)));
  return page(['# Problems', ...(blocks.length > 0 ? blocks : ['None.'])]);
}
