import { type Finding, type ReviewReport, sendsBack } from '../model/reports.ts';

/** The number of lines in a file of the reviewed commit, or undefined when there is no such file. */
export type LineCount = (path: string) => Promise<number | undefined>;

type Resolution = { file: string } | { fault: string } | undefined;

const LINE_SUFFIX = /:(\d+)(?:\s*[-–]\s*(\d+))?/g;
const BEFORE_PATH = /[\s`'"([<,;]/g;
const MAX_PATH_CHARS = 300;

/** Checks a review's claims against the commit. Returns the report with its files resolved, or why it is invalid. */
export async function checkClaims(
  report: ReviewReport,
  { owesCriteria, lineCount }: { owesCriteria: boolean; lineCount: LineCount },
): Promise<{ report: ReviewReport } | { faults: string[] }> {
  const faults: string[] = [];
  for (const { text, status, evidence } of report.criteria) {
    const resolved = await resolve(evidence ?? '', lineCount);
    // Something that is missing has no line to cite.
    if (!resolved && status === 'PASS') faults.push(`The criterion "${text}" needs evidence as path:line.`);
    if (resolved && 'fault' in resolved) faults.push(`The criterion "${text}" cites ${resolved.fault}.`);
  }
  const findings: Finding[] = [];
  for (const finding of report.findings) {
    const name = `The finding "${finding.message}"`;
    const resolved = finding.plane === 'A' ? await resolve(finding.evidence, lineCount) : undefined;
    if (finding.plane === 'A' && !resolved) faults.push(`${name} is plane A, so it needs evidence as path:line.`);
    if (finding.plane === 'B' && !/https?:\/\/[^\s/]+\.\S/.test(finding.evidence)) {
      faults.push(`${name} is plane B, so it needs a URL as its evidence.`);
    }
    if (resolved && 'fault' in resolved) faults.push(`${name} cites ${resolved.fault}.`);
    findings.push(resolved && 'file' in resolved ? { ...finding, file: resolved.file } : finding);
  }
  if (report.verdict === 'rejected' && findings.length === 0 && report.criteria.every((c) => c.status === 'PASS')) {
    faults.push('It rejects the work and gives no reason. Add a finding, or a criterion that is not PASS.');
  }
  if (owesCriteria && report.criteria.length === 0 && !findings.some(sendsBack)) {
    faults.push('It would let the work pass, and has no criteria. Give one for each requirement, with its evidence.');
  }
  return faults.length > 0 ? { faults } : { report: { ...report, findings } };
}

/** Evidence may hold prose and several citations. One must resolve, and none that is plainly a path may fail. */
async function resolve(evidence: string, lineCount: LineCount): Promise<Resolution> {
  let first: Resolution;
  let doubtful: Resolution;
  const text = evidence.replace(/https?:\/\/\S+/g, '');
  for (const match of text.matchAll(LINE_SUFFIX)) {
    const before = text.slice(Math.max(0, match.index - MAX_PATH_CHARS), match.index).replace(/[`'"]$/, '');
    const found = await fileEndingAt(before, lineCount);
    const word = /[^\s`'"(<,;]*$/.exec(before)![0];
    if (!found) {
      const fault = { fault: `${word}${match[0]}, and the commit has no such file` };
      if (word.includes('/')) return fault;
      if (/\.[a-z]\w*$/i.test(word)) doubtful ??= fault;
      continue;
    }
    const line = Number(match[1]);
    if (line < 1 || line > found.lines) return { fault: `${found.file}:${line}, which has ${found.lines} lines` };
    first ??= { file: found.file };
  }
  return first ?? doubtful;
}

/** Longest first, because a path may hold spaces and brackets. */
async function fileEndingAt(text: string, lineCount: LineCount): Promise<{ file: string; lines: number } | undefined> {
  const starts = [0, ...[...text.matchAll(BEFORE_PATH)].map((match) => match.index + 1)];
  for (const start of starts) {
    const file = text.slice(start).replace(/^\.\//, '');
    const lines = file === '' ? undefined : await lineCount(file);
    if (lines !== undefined) return { file, lines };
  }
  return undefined;
}
