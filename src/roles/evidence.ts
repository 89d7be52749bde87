import { z } from 'zod';
import type { Task } from '../model/plan.ts';
import type { Claim, FrozenSpec } from '../model/proof.ts';
import type { WriterReport } from '../model/reports.ts';
import type { Work } from '../model/work.ts';
import { specSection } from './frozen-spec.ts';
import { answersSection, type Background, backgroundFor, heading, paragraphs, type Prompt } from './prompt.ts';
import { abort, criterionStatus, format, type ReportFormat, text } from './reports.ts';

export interface EvidenceReport extends Pick<WriterReport, 'status' | 'summary' | 'question'> {
  criteria: (Omit<Claim, 'id'> & { id?: string; text?: string })[];
}

export const EVIDENCE_REPORT: ReportFormat<EvidenceReport> = format(
  z.object({
    status: z.enum(['done', 'question', 'blocked']),
    summary: text,
    criteria: z
      .array(
        z.object({
          id: text.optional(),
          text: text.optional(),
          status: criterionStatus,
          proof: z.array(text).default([]),
          gaps: z.array(text).default([]),
        }),
      )
      .default([]),
    question: text.optional(),
    abort: abort.optional(),
  }),
);

/** The builder's own conversation never gets this. It is for one that starts because that one is gone. */
const BRIEF = `A task has been built in the folder you are in, and its tests pass. Your only job is to record the evidence for it. You are not asked to build or mend anything.`;

const PACK = `The engine's checks have passed, and the code is now fixed. Pack the evidence: for each criterion of the frozen spec, say what shows that it is met. Read files and run commands as you need, but change and add no file here: the engine would undo that and throw your report away. It writes the evidence files itself. Put any scratch work in the temp folder.

Claim PASS only for what you can point to: a path:line, a named test, or a command and what it printed. Otherwise say FAIL or UNKNOWN and name the gap. A verifier judges the code without seeing any of this, so a claim gains you nothing.

End with one JSON object, your report:
{"status": "done", "summary": "one line", "criteria": [{"id": "AC1", "status": "PASS" | "FAIL" | "UNKNOWN", "proof": ["…"], "gaps": ["…"]}]}`;

export interface EvidenceFacts {
  background: Background;
  task: Task;
  work: Work;
  spec: FrozenSpec;
  testCommand: string | undefined;
}

export function evidencePrompt({ background, task, work, spec, testCommand }: EvidenceFacts): Prompt {
  const { writer, change, answers } = work;
  return {
    brief: paragraphs(
      BRIEF,
      backgroundFor(writer.role, background),
      `To see the work: git diff ${change.base.slice(0, 12)} ${change.head.slice(0, 12)}`,
    ),
    instruction: paragraphs(
      heading(writer.role, 'evidence', task),
      specSection(spec),
      answersSection(answers),
      testCommand && `The suite runs with: ${testCommand}`,
      PACK,
    ),
  };
}
