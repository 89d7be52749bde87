import { checkClaims, type Citable } from '../../gates/citations.ts';
import type { Judgement, ProofVerdict, Spec } from '../../model/proof.ts';
import { type Finding, type ReviewReport, sendsBack, type Strictness } from '../../model/reports.ts';
import type { Change } from '../../model/work.ts';
import type { VerifierReport } from '../../roles/verifier.ts';
import { matchCriteria } from './match-criteria.ts';

export interface Judged {
  report: ReviewReport;
  verdict: ProofVerdict;
}

const WORST_FIRST = ['FAIL', 'UNKNOWN', 'PASS'] as const;
const UNJUDGED = { status: 'UNKNOWN', why: 'The verifier did not judge it.' } as const;

/** Holds a verifier's report to the frozen spec. The verdict comes from what the report shows, not from its word. */
export async function readVerdict(
  given: VerifierReport,
  { spec, change, strictness, files }: { spec: Spec; change: Change; strictness: Strictness; files: Citable },
): Promise<{ report: Judged } | { faults: string[] }> {
  const ids = matchCriteria(spec.criteria, given.criteria);
  const entries = given.criteria.map(({ id, text, ...judged }, at) => ({
    ...judged,
    ...(spec.criteria.find((criterion) => criterion.id === ids[at]) ?? {
      id: undefined,
      text: text ?? id ?? 'Unnamed',
    }),
  }));
  const checked = await checkClaims({ ...given, criteria: entries }, { owesCriteria: false, strictness, files });
  if ('faults' in checked) return checked;

  const findings = [
    ...checked.report.findings.filter((finding) => sendsBack(finding, strictness)),
    // A failure that fits no criterion must not be lost.
    ...entries.filter(({ id, status }) => id === undefined && status !== 'PASS').map(asFinding),
  ];
  const unjudged = spec.criteria.filter(({ id }) => !ids.includes(id));
  if (unjudged.length > 0 && findings.length === 0 && entries.every(({ status }) => status === 'PASS'))
    return { faults: unjudged.map(({ id, text }) => `It does not judge ${id} (${text}). Give it with its "id".`) };

  const criteria = spec.criteria.map((criterion): Judgement => {
    const own = entries.filter(({ id }) => id === criterion.id);
    const [worst = UNJUDGED] = WORST_FIRST.flatMap((status) => own.filter((entry) => entry.status === status));
    return { ...worst, ...criterion };
  });
  const overall =
    findings.length > 0 ? 'FAIL' : WORST_FIRST.find((status) => criteria.some((each) => each.status === status))!;
  return { report: { report: checked.report, verdict: { change, overall, criteria, findings } } };
}

const asFinding = ({ text, why, evidence }: Omit<Judgement, 'id'>): Finding => ({
  severity: 'important',
  message: `Not shown to be met: ${text}${why ? `. ${why}` : ''}`,
  ...(evidence ? { plane: 'A', evidence } : { plane: 'C', evidence: 'no evidence was given' }),
});
