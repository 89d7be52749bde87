import { CONFIDENT } from '../../model/confidence.ts';
import type { RunStatus } from '../../model/status.ts';
import type { Line } from '../screen.ts';
import { indent, section, table, toned, unitName } from './phrases.ts';

export function confidenceLines({ confidence, confidenceFlagged, confidenceBreakdown }: RunStatus): Line[] {
  const heading = `Confidence: ${confidence} of 100`;
  const rows = confidenceBreakdown.map(({ name, points, most, raise = '' }) => [
    name,
    most > 0 ? `${points}/${most}` : String(points),
    raise,
  ]);
  return [
    '',
    confidenceFlagged ? toned('caution', `${heading}, which is under ${CONFIDENT}`) : toned('strong', heading),
    ...table(rows),
  ];
}

export const disputeLines = ({ disputes }: RunStatus): Line[] =>
  section(
    'Disputed findings, for you to decide',
    disputes.flatMap(({ task, severity, message, evidence, reply }) => [
      `  ${unitName(task)}, ${severity}`,
      `    Second model: ${indent(`${message} (${evidence})`, 6).trimStart()}`,
      `    First model: ${indent(reply, 6).trimStart()}`,
    ]),
  );
