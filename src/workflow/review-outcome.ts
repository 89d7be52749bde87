import { type Finding, type ReviewReport, sendsBack, type Strictness } from '../model/reports.ts';
import type { JudgingRole } from '../model/roles.ts';
import type { RunEvent } from '../model/events.ts';
import type { ReviewInput } from '../model/steps.ts';
import type { Look, OpenFinding, Problem } from '../model/work.ts';

export interface Review {
  task: string;
  role: JudgingRole;
  lens?: ReviewInput['lens'];
  strictness?: Strictness;
  commit: string;
  report: ReviewReport;
  /** Set when the reviewer is looking at a fix for the second time or later. */
  again?: { earlier: Look; touched: string[] } | undefined;
}

export interface ReviewOutcome {
  /** The work goes back when there are any. */
  problems: Problem[];
  /** The findings among them. */
  serious: Finding[];
  open: OpenFinding[];
  events: RunEvent[];
}

/** Derives the outcome from what the report shows. Its verdict alone settles nothing. */
export function reviewOutcome({ task, role, lens, strictness, commit, report, again }: Review): ReviewOutcome {
  const from = typeof lens === 'object' ? `${lens.added}-reviewer` : role;
  const blocks = (finding: Finding): boolean =>
    sendsBack(finding, strictness) && !(again && isAside(finding, again.earlier, again.touched));
  const serious = report.findings.filter(blocks);
  const problems: Problem[] = [
    ...report.criteria
      .filter(({ status }) => status !== 'PASS')
      .map(({ status, text, evidence }) => ({
        from,
        text: `${status === 'FAIL' ? 'Not met' : 'Not shown to be met'}: ${text}${evidence ? ` (${evidence})` : ''}`,
      })),
    ...serious.map((finding) => problemOf(from, finding)),
  ];
  const open = report.findings.filter((finding) => !blocks(finding)).map((each) => ({ ...each, task, from: role }));
  const failure =
    problems.length > 0 && ({ result: 'fail', detail: problems.map(({ text }) => text).join('\n') } as const);
  const gates = reviewGates({ role, lens }).map((name): RunEvent => ({
    type: 'gate',
    task,
    gate: { name, ...(failure || { result: 'pass' }) },
  }));
  return { problems, serious, open, events: [{ type: 'reviewed', task, role, commit, report, open }, ...gates] };
}

export const problemOf = (from: string, { message, evidence, file }: Finding): Problem => ({
  from,
  text: `${message} (${evidence})`,
  file,
});

export function reviewGates({ role, lens }: Pick<Review, 'role' | 'lens'>): string[] {
  if (lens === 'both' || role === 'overseer') return ['spec-review', 'quality-review'];
  return [lens ? `${lens.added}-review` : role.replace(/reviewer$/, 'review')];
}

/**
 * A new finding, short of critical, about a file that the fix left alone. Such findings would let a review go on for ever.
 * One that might restate an earlier problem is never set aside, so a writer gains nothing by ignoring a problem.
 */
function isAside({ severity, file, message }: Finding, earlier: Look, touched: string[]): boolean {
  if (severity === 'critical' || file === undefined || touched.includes(file)) return false;
  return earlier.problems.every(
    (problem) => problem.file !== undefined && problem.file !== file && !problem.text.startsWith(message),
  );
}
