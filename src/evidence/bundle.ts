import { BUNDLES } from '../model/evidence.ts';
import { type Judgement, renderProblems, renderSpec } from '../model/proof.ts';
import type { Criterion } from '../model/reports.ts';
import type { Facts } from './facts.ts';
import { type Files, withSums } from './files.ts';
import { indented, renderSummary } from './summary.ts';

const SCREENSHOT = 'raw/screenshot-1.png';
/** One grey pixel, titled "Placeholder, not a screenshot". */
const PLACEHOLDER =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAAI3RFWHRUaXRsZQBQbGFjZWhvbGRlciwgbm90IGEgc2NyZWVuc2hvdMEAYD8AAAAKSURBVHicY2gAAACCAIF3zXK2AAAAAElFTkSuQmCC';
/** A checkout that converted line endings, or put the PNG through LFS, would break the hashes. */
const ATTRIBUTES = '* -text -filter -ident\n';

/** The same facts give the same bytes, so a step that runs twice makes one bundle. */
export function assemble(facts: Facts, raw: Files): Files {
  const { id, provenance, judged, builder, gates, changedFiles, failure } = facts;
  const { runs } = provenance;
  const overall = overallOf(facts);
  const gaps = gapsOf(facts);
  const inRepository = (path: string): string => `${BUNDLES}/${id}/${path}`;
  const suite = runs
    .filter(({ name }) => name === 'test')
    .map(({ path, command, exit_code, sha256 }) => ({
      type: 'command',
      path: inRepository(path),
      command,
      exit_code,
      sha256,
    }));
  const evidence = {
    task_id: id,
    overall_status: overall,
    acceptance_criteria: judged.criteria.map((criterion) => ({
      id: criterion.id,
      text: criterion.text,
      status: criterion.status,
      proof: [
        ...(criterion.evidence ? [{ type: 'citation', by: judged.by, summary: criterion.evidence }] : []),
        ...suite,
      ],
      gaps: criterion.status === 'PASS' ? [] : [reasonFor(criterion)],
      builder_claim: builder?.claims.find((claim) => claim.id === criterion.id),
    })),
    changed_files: changedFiles,
    commands_for_fresh_verifier: runs.filter(({ repeatable }) => repeatable).map(({ command }) => command),
    known_gaps: gaps,
    gates: gates.map(({ name, result, detail, flaky }) => ({ name, result, detail, flaky })),
    greenlit: provenance,
  };
  const verdict = {
    task_id: id,
    overall_verdict: overall,
    judged_by: judged.by,
    criteria: judged.criteria.map((each) => ({ id: each.id, status: each.status, reason: reasonFor(each) })),
    commands_run: [...new Set(runs.map(({ command }) => command))],
    artifacts_used: ['spec.md', ...runs.map(({ path }) => path)].map(inRepository),
  };
  const problems = renderProblems(judged);
  const texts = {
    '.gitattributes': ATTRIBUTES,
    'spec.md': renderSpec(judged.spec),
    'evidence.md': renderSummary(facts, overall, gaps),
    'evidence.json': json(evidence),
    'verdict.json': json(verdict),
    'problems.md':
      failure === undefined
        ? problems
        : `${problems.replace(/None\.\n$/, 'No criterion was found unmet.\n')}\n## Why the task failed\n\n${indented(failure)}\n`,
  };
  const files: Files = new Map([...raw, [SCREENSHOT, Buffer.from(PLACEHOLDER, 'base64')]]);
  for (const [path, text] of Object.entries(texts)) files.set(path, Buffer.from(text));
  return withSums(files);
}

const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

const reasonFor = ({ why, evidence }: Judgement): string => why ?? evidence ?? 'The judge gave no reason.';

function overallOf({ failure, judged }: Facts): Criterion['status'] {
  if (failure !== undefined) return 'FAIL';
  return judged.criteria.every(({ status }) => status === 'PASS') ? 'PASS' : 'UNKNOWN';
}

function gapsOf({ gates, provenance: { runs, tree } }: Facts): string[] {
  const elsewhere = runs.filter((run) => run.repeatable && run.tree !== tree).map(({ path }) => path);
  return [
    ...gates
      .filter(({ result }) => result === 'skipped' || result === 'inconclusive')
      .map(({ name, result, detail = '' }) => `The ${name} gate was ${result}. ${detail}`.trim()),
    ...(elsewhere.length > 0
      ? [`These are of the task's work on another base, or before its tick: ${elsewhere.join(', ')}.`]
      : []),
    ...runs
      .filter((run) => run.bytes_cut > 0)
      .map((run) => `${run.bytes_cut} bytes are cut from the middle of ${run.path}.`),
    `${SCREENSHOT} is a placeholder that the layout requires. No screenshot was taken.`,
  ];
}
