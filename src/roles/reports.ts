import * as z from 'zod';
import type { Lookup, PlannerReport, ReviewReport, WriterReport } from '../model/reports.ts';
import type { ContractReport } from '../model/contract.ts';

export const text = z.string().trim().min(1);

/** Models send a numeric id as a number, or with its word in front. */
export const taskId = z.coerce.string<string>().overwrite((id) => id.trim().replace(/^task\s+/i, ''));

export const criterionStatus = z.enum(['PASS', 'FAIL', 'UNKNOWN']);

export const abort = z.object({
  cause: z.enum(['missing_input', 'outside_role', 'guardrail', 'low_confidence']),
  detail: text,
});

export const ABORT_RULE = `- If you cannot do this, add "abort": {"cause": "missing_input" | "outside_role" | "guardrail" | "low_confidence", "detail"}.`;

export const claim = z.object({ text, plane: z.enum(['A', 'B', 'C']), evidence: text });

const writer = z.object({
  status: z.enum(['done', 'question', 'blocked']),
  summary: text,
  commitMessage: text.optional(),
  tests: z.array(z.object({ file: text, name: text, failure: text.optional() })).optional(),
  noTest: text.optional(),
  testChanges: z.array(z.object({ file: text, reason: text })).optional(),
  question: text.optional(),
  needs: z.array(taskId).optional(),
  abort: abort.optional(),
});

export const review = z.object({
  verdict: z.enum(['approved', 'rejected']),
  criteria: z.array(z.object({ text, status: criterionStatus, evidence: text.optional() })).default([]),
  findings: z
    .array(
      z.object({
        severity: z.enum(['critical', 'important', 'minor']),
        message: text,
        plane: z.enum(['A', 'B', 'C']),
        evidence: text,
      }),
    )
    .default([]),
  abort: abort.optional(),
});

const planner = z.object({
  order: z.array(z.object({ task: taskId, needs: z.array(z.object({ id: taskId, reason: text })) })).default([]),
  questions: z.array(z.object({ text, tasks: z.array(taskId).default([]) })).default([]),
  abort: abort.optional(),
});

const lookups = z.object({
  lookups: z
    .array(
      z.object({
        check: z.coerce.number<number>(),
        table: text,
        column: text,
        aggregate: z.enum(['count', 'sum', 'min', 'max', 'avg']).optional(),
        joins: z.array(z.object({ table: text, left: text, right: text })).default([]),
        where: z
          .array(
            z.object({
              column: text,
              operator: z.enum(['=', '<>', '<', '<=', '>', '>=']).default('='),
              value: z.coerce.string<string>(),
            }),
          )
          .default([]),
      }),
    )
    .default([]),
  abort: abort.optional(),
});

const contract = z.object({
  types: z.array(z.object({ path: text, signature: text })).default([]),
  naming: z.array(text).default([]),
  invariants: z.array(text).default([]),
  references: z.array(text).default([]),
  coders: z.array(
    z.object({
      task: taskId,
      files: z.array(text),
      outOfScope: z.array(text).default([]),
      behaviours: z.array(z.object({ test: text, assert: text, surface: text })).default([]),
      noTest: text.optional(),
    }),
  ),
  touchpoints: z
    .array(z.object({ tasks: z.array(taskId), test: text, assert: text, file: text.optional() }))
    .default([]),
  abort: abort.optional(),
});

/** Reports travel in the journal and in other prompts, so they stay small. */
const MAX_REPORT_CHARS = 100_000;

/** A role that has given this many invalid reports is not asked again. */
export const MAX_REPORTS = 3;

export type Reading<Report> = { report: Report } | { aborted: string } | { faults: string[] };

export interface ReportFormat<Report> {
  schema: Record<string, unknown>;
  read(raw: unknown): Reading<Report>;
}

export const WRITER_REPORT: ReportFormat<WriterReport> = format(writer);
export const PLANNER_REPORT: ReportFormat<PlannerReport> = format(planner);
export const LOOKUP_REPORT: ReportFormat<{ lookups: Lookup[] }> = format(lookups);
export const CONTRACT_REPORT: ReportFormat<ContractReport> = format(contract);
export const REVIEW_REPORT: ReportFormat<ReviewReport> = format(review);

export function format<Report>(shape: z.ZodType<Report>): ReportFormat<Report> {
  return {
    schema: z.toJSONSchema(shape, { target: 'draft-7', io: 'input' }),
    read(raw) {
      if (typeof raw !== 'object' || raw === null)
        return { faults: ['There was no JSON report at the end of your turn.'] };
      // Agents under a strict schema must send every field, and send null or '' for one that they have no use for.
      const filled: unknown = JSON.parse(
        JSON.stringify(raw, (_, value) => (value === null || value === '' ? undefined : value)),
      );
      const aborted = z.object({ abort }).safeParse(filled).data?.abort;
      if (aborted) return { aborted: `${aborted.cause.replace('_', ' ')}: ${aborted.detail.slice(0, 2000)}` };
      const { data, error } = shape.safeParse(filled);
      if (error)
        return { faults: error.issues.slice(0, 10).map(({ path, message }) => `${path.join('.')}: ${message}`) };
      if (JSON.stringify(data).length > MAX_REPORT_CHARS) {
        return { faults: [`It is longer than ${MAX_REPORT_CHARS} characters. Keep what matters most.`] };
      }
      return { report: data };
    },
  };
}
