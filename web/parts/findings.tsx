import type { JSX } from 'preact';
import type { RaisedFinding } from '../../src/model/history.ts';
import type { Dispute } from '../../src/model/work.ts';
import { Badge, TaskLink } from './basics.tsx';

export const FindingNote = ({ finding }: { finding: RaisedFinding & { task?: string } }): JSX.Element => (
  <div class={`finding ${finding.severity}`}>
    <p class="row quiet">
      <Badge of={finding.severity} />
      {finding.plane === 'C' && <Badge of="skipped">unproved risk</Badge>}
      <span>{finding.from}</span>
      {finding.task !== undefined && <TaskLink id={finding.task} />}
      <code>{finding.evidence}</code>
    </p>
    <p class="prose">{finding.message}</p>
  </div>
);

export const DisputeSides = ({ dispute }: { dispute: Dispute & { task?: string } }): JSX.Element => (
  <div class="sides">
    <FindingNote finding={{ ...dispute, from: 'The second model' }} />
    <div class="finding">
      <p class="row quiet">
        <Badge of="pending">disagrees</Badge>
        <span>The first model</span>
      </p>
      <p class="prose">{dispute.reply}</p>
    </div>
  </div>
);
