import { posix } from 'node:path';
import { type Finding, type ReviewReport, sendsBack, type Strictness } from '../model/reports.ts';

/** The files that a review may cite. */
export interface Citable {
  paths: readonly string[];
  read(path: string): Promise<string | undefined>;
}

type Resolution = { file: string } | { fault: string } | undefined;

/** What follows a path: `:3`, `:L3`, `#L3`, ` line 3` or ` (lines 3-5)`, then any range, list or column. */
const LINES = /(?::L?|#L|[`'"*]*[,:]? \(?lines? )(\d+(?:(?:[-–,]|\.\.)L?\d+)*)(?::\d+)?/gi;
const BEFORE_PATH = /[\s`'"*([<,;]/g;
const MAX_PATH_CHARS = 300;

/** Checks a review's claims against the commit. Returns the report with its files resolved, or why it is invalid. */
export async function checkClaims(
  report: ReviewReport,
  { owesCriteria, strictness, files }: { owesCriteria: boolean; strictness?: Strictness; files: Citable },
): Promise<{ report: ReviewReport } | { faults: string[] }> {
  const citations = new Citations(files);
  const faults: string[] = [];
  for (const { text, status, evidence } of report.criteria) {
    const resolved = await citations.resolve(evidence ?? '');
    // Something that is missing has no line to cite.
    if (!resolved && status === 'PASS') faults.push(`The criterion "${text}" needs evidence as path:line.`);
    if (resolved && 'fault' in resolved) faults.push(`The criterion "${text}" cites ${resolved.fault}.`);
  }
  const findings: Finding[] = [];
  for (const finding of report.findings) {
    const name = `The finding "${finding.message}"`;
    const resolved = finding.plane === 'A' ? await citations.resolve(finding.evidence) : undefined;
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
  if (owesCriteria && report.criteria.length === 0 && !findings.some((finding) => sendsBack(finding, strictness))) {
    faults.push('It would let the work pass, and has no criteria. Give one for each requirement, with its evidence.');
  }
  return faults.length > 0 ? { faults } : { report: { ...report, findings } };
}

export class Citations {
  readonly #files: Citable;
  readonly #paths: Set<string>;
  readonly #lineCounts = new Map<string, number>();

  constructor(files: Citable) {
    this.#files = files;
    this.#paths = new Set(files.paths);
  }

  /** Evidence may hold prose and several citations. One must resolve, and none that is plainly a path may fail. */
  async resolve(evidence: string): Promise<Resolution> {
    let first: Resolution;
    let doubtful: Resolution;
    const text = evidence.replace(/https?:\/\/\S+|file:\/\//g, '');
    for (const match of text.matchAll(LINES)) {
      const before = text.slice(Math.max(0, match.index - MAX_PATH_CHARS), match.index).replace(/[`'"*]+$/, '');
      const word = /[^\s`'"*([<,;]*$/.exec(before)![0];
      const [file, rival] = this.#filesEndingAt(before);
      if (file === undefined) {
        const fault = { fault: `${word}:${match[1]}, and the commit has no such file` };
        if (this.#isPlainlyPath(word)) return fault;
        if (/\.[a-z]\w*$/i.test(word)) doubtful ??= fault;
      } else if (rival !== undefined) {
        doubtful ??= { fault: `${word}:${match[1]}, which could be ${file} or ${rival}` };
      } else {
        const count = await this.#lineCount(file);
        if (!within(match[1]!, count)) return { fault: `${file}:${match[1]}, and that file ends at line ${count}` };
        first ??= { file };
      }
    }
    return first ?? doubtful;
  }

  /** Longest first, because a path may hold spaces and brackets. A whole path wins over the end of a longer one. */
  #filesEndingAt(text: string): string[] {
    const starts = [0, ...[...text.matchAll(BEFORE_PATH)].map((match) => match.index + 1)];
    const written = starts.map((start) => text.slice(start).replaceAll('\\', '/')).map(withoutDetours);
    const withoutDiffPrefix = written.map((path) => path.replace(/^[ab]\//, ''));
    const whole = [...written, ...withoutDiffPrefix].find((path) => this.#paths.has(path));
    if (whole !== undefined) return [whole];
    const end = `/${written.at(-1)}`;
    return /[./]/.test(end.slice(1)) ? this.#files.paths.filter((path) => path.endsWith(end)) : [];
  }

  /** `example.com:8080` and `user.id:3` look like citations, but no file in the commit ends as they do. */
  #isPlainlyPath(word: string): boolean {
    const extension = posix.extname(word);
    return /[/\\]/.test(word) || (extension !== '' && this.#files.paths.some((path) => path.endsWith(extension)));
  }

  /** An empty file and a submodule can be cited at line 1. */
  async #lineCount(file: string): Promise<number> {
    const count =
      this.#lineCounts.get(file) ?? ((await this.#files.read(file)) ?? '').replace(/\n$/, '').split('\n').length;
    this.#lineCounts.set(file, count);
    return count;
  }
}

const withoutDetours = (path: string): string => (/\s/.test(path) ? path.replace(/^\.\//, '') : posix.normalize(path));

/** A range may end one line late, because some viewers number the nothing after the last line break. */
function within(lines: string, count: number): boolean {
  return lines.split(',').every((range) => {
    const [start = 0, end = start] = range.match(/\d+/g)!.map(Number);
    return start >= 1 && start <= count && end >= start && end <= count + 1;
  });
}
