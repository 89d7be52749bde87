import type { JSX } from 'preact';
import type { Run } from '../hooks.ts';
import { Card, Empty, Meter, TaskLink } from '../parts/basics.tsx';
import { DisputeSides, FindingNote } from '../parts/findings.tsx';

export function Confidence({ status, history }: Run): JSX.Element {
  const { confidenceBreakdown: parts, disputes, findings, manualSteps } = status;
  return (
    <>
      <Card title={`Confidence: ${status.confidence} of 100`}>
        {parts.length === 0 && <Empty>Nothing has landed, so there is no evidence to count.</Empty>}
        <div class="parts">
          {parts.map(({ name, points, most, raise }) => (
            <div class={`part ${points < 0 ? 'fail' : 'pass'}`}>
              <strong>{name}</strong>
              <Meter share={most > 0 ? points / most : Math.min(1, -points / 100)} />
              <span class="number">{most > 0 ? `${points} of ${most}` : points}</span>
              <span class="quiet prose">{raise}</span>
            </div>
          ))}
        </div>
      </Card>
      {disputes.length > 0 && (
        <Card title="Where the models disagree">
          {disputes.map((dispute) => (
            <DisputeSides dispute={dispute} />
          ))}
        </Card>
      )}
      {findings.length > 0 && (
        <Card title="Open findings">
          {findings.map((finding) => (
            <FindingNote finding={finding} />
          ))}
        </Card>
      )}
      {manualSteps.length > 0 && (
        <Card title="Left to you">
          {manualSteps.map(({ task, text }) => (
            <p class="item prose">
              {text} {task !== undefined && <TaskLink id={task} />}
            </p>
          ))}
        </Card>
      )}
      {history.notices.size > 0 && (
        <Card title="Notices">
          {[...history.notices].map((notice) => (
            <p class="item prose">{notice}</p>
          ))}
        </Card>
      )}
    </>
  );
}
