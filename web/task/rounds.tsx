import type { ComponentChildren, JSX } from 'preact';
import type { Recorded } from '../../src/model/events.ts';
import { Badge, Card, Empty } from '../parts/basics.tsx';
import { FindingNote } from '../parts/findings.tsx';
import { Gate } from './proof.tsx';
import type { UnitProps } from './unit.ts';

export function Rounds({ history, id }: UnitProps): JSX.Element {
  const rounds = [{ title: 'First try', entries: [] as JSX.Element[] }];
  for (const event of history.of(id).events) {
    if (event.type === 'sent-back')
      rounds.push({ title: event.free ? "Sent back for other tasks' work" : `Round ${event.round}`, entries: [] });
    rounds.at(-1)!.entries.push(...entriesOf(event));
  }
  const shown = rounds.filter(({ entries }) => entries.length > 0);
  return (
    <>
      {shown.length === 0 && <Empty>Nothing has been checked yet.</Empty>}
      {shown.map(({ title, entries }) => (
        <Card title={title}>{entries}</Card>
      ))}
    </>
  );
}

const entry = (tone: string, label: string, text: ComponentChildren): JSX.Element => (
  <div class="item result">
    <Badge of={tone}>{label}</Badge>
    <p class="prose reason">{text}</p>
  </div>
);

function entriesOf(event: Recorded): JSX.Element[] {
  switch (event.type) {
    case 'sent-back':
      return event.problems.map(({ from, text }) => entry('waiting', 'to fix', `${from}: ${text}`));
    case 'gate':
      return [<Gate gate={event.gate} />];
    case 'reviewed':
      return event.report.findings.map((finding) => <FindingNote finding={{ ...finding, from: event.role }} />);
    case 'asked':
      return [entry('waiting', 'asked', event.question)];
    case 'answered':
      return event.answer === undefined ? [] : [entry('running', 'answered', event.answer)];
    case 'notice':
      return [entry('pending', 'notice', event.message)];
    default:
      return [];
  }
}
