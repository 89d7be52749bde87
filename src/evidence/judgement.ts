import type { SpecReview } from '../model/evidence.ts';
import type { Task } from '../model/plan.ts';
import type { Judgement, Spec } from '../model/proof.ts';
import type { Finding } from '../model/reports.ts';
import type { Work } from '../model/work.ts';

export interface Judged {
  spec: Spec;
  /** Who judged the criteria, if anyone did. */
  by: 'verifier' | 'spec-reviewer' | null;
  criteria: Judgement[];
  findings: Finding[];
}

/** What was asked, and what a judge made of it. With no frozen spec, the criteria are the spec reviewer's. */
export function judge(task: Task, work: Work, review: SpecReview | undefined, failed: boolean): Judged {
  const reviewed = review?.criteria.map((criterion, at) => ({ ...criterion, id: `AC${at + 1}` }));
  const spec = work.proof?.spec ?? {
    title: task.title,
    statement: task.text,
    criteria: reviewed?.map(({ id, text }) => ({ id, text })) ?? [{ id: 'AC1', text: task.title }],
    constraints: [],
    nonGoals: [],
  };
  const verdict = work.proof?.verdict;
  const [by, commit, criteria] = work.proof
    ? (['verifier', verdict?.change.head, verdict?.criteria] as const)
    : (['spec-reviewer', review?.commit, reviewed] as const);
  if (!criteria) {
    const unjudged = { status: 'UNKNOWN', why: 'Nobody judged this criterion.' } as const;
    return { spec, by: null, criteria: spec.criteria.map((each) => ({ ...each, ...unjudged })), findings: [] };
  }
  // Work lands only with a verdict on its last edit. Work that failed may have changed since its verdict.
  if (!failed || commit === work.change.head) return { spec, by, criteria, findings: verdict?.findings ?? [] };
  const outdated = ({ id, text, status }: Judgement): Judgement => ({
    id,
    text,
    status: 'UNKNOWN',
    why: `The ${by} said ${status} of an earlier version of the work.`,
  });
  return { spec, by, criteria: criteria.map(outdated), findings: [] };
}
