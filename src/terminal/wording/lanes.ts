import type { Handoff, Part } from '../../api/handoff.ts';
import type { GateResult } from '../../model/gates.ts';
import type { ReviewStatus } from '../../model/status.ts';
import { listHoldings } from '../../plans/lanes/lane-file.ts';
import type { Line } from '../screen.ts';
import { brief, command, cost, count, indent, section, shortCommit, toned } from './phrases.ts';

export function handoffSteps({ groundwork, lanes, integration, joining, leftToYou }: Handoff): Line[] {
  const run = ({ plan }: Part): Line => command('greenlit', 'run', plan);
  const runAndMerge = (part: Part | undefined): Line[] =>
    part ? [run(part), command('git', 'merge', part.branch)] : [];
  const steps: [string, Line[]][] = [
    ['Run the groundwork, which the lanes need', runAndMerge(groundwork)],
    [`Run the lanes side by side, here or in clones${groundwork ? ' that have the groundwork' : ''}`, lanes.map(run)],
    [
      'Fetch any branch that was made in another clone, and bring the lanes together',
      [command('greenlit', 'integrate', ...lanes.map(({ branch }) => branch)), command('git', 'merge', integration)],
    ],
    ['Run the tasks that come after the lanes', runAndMerge(joining)],
  ];
  return [
    toned('strong', `The plan is cut into ${count(lanes.length, 'lane')}.`),
    ...[groundwork, ...lanes, joining].flatMap((part) => (part ? describePart(part) : [])),
    ...steps
      .filter(([, lines]) => lines.length > 0)
      .flatMap(([text, lines], at) => section(`${at + 1}. ${text}`, lines)),
    ...section(
      'Left for you to do',
      leftToYou.map((text) => `  ${brief(text)}`),
    ),
  ];
}

const describePart = ({ name, plan, tasks, owned, prefix }: Part): Line[] =>
  section(`${name}: ${plan}`, [
    `  Tasks: ${tasks.join(', ')}`,
    `  Owns: ${listHoldings(owned) || 'nothing that the plan names'}`,
    `  Commit prefix: ${prefix}`,
  ]);

export function reviewSummary(review: ReviewStatus): Line[] {
  const { state, reason, base, head, gates, findings, uncommitted } = review;
  const tone = state === 'passed' ? 'good' : state === 'failed' ? 'bad' : 'caution';
  const left = uncommitted.length > 0 ? `: ${brief(uncommitted.join(', '))}` : '.';
  return [
    toned(tone, `Review of ${shortCommit(base)}..${shortCommit(head)}: ${state}`),
    ...(reason ? [reason] : []),
    ...section('Gates', gates.flatMap(gateLines)),
    ...section(
      'Findings',
      findings.map(({ from, severity, message, evidence }) =>
        indent(`${from}, ${severity}: ${message} (${evidence})`, 2),
      ),
    ),
    ...section(
      'Findings that the first model disputes',
      review.disputes.map(({ message, reply }) => indent(`${message}\n  Its reply: ${reply}`, 2)),
    ),
    '',
    `Uncommitted changes are not reviewed${left}`,
    `Cost: ${cost(review)}`,
    ...(state === 'paused' ? ['The same command carries on.'] : []),
  ];
}

export const gateLines = ({ name, result, detail }: GateResult): Line[] => [
  result === 'fail' ? toned('bad', `  ${name}: ${result}`) : `  ${name}: ${result}`,
  ...(detail ? [indent(detail, 4)] : []),
];
