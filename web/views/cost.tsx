import type { ComponentChildren, JSX } from 'preact';
import { count, dollars } from '../../src/model/phrases.ts';
import type { SpendStatus } from '../../src/model/status.ts';
import type { Run } from '../hooks.ts';
import { Card, Empty, Meter, price, TaskLink } from '../parts/basics.tsx';

export function Cost({ status }: Run): JSX.Element {
  if (status.turns === 0) return <Empty>No turn has ended yet.</Empty>;
  const tokens = (spend: SpendStatus): number => spend.inputTokens + spend.outputTokens;
  const size = (spend: SpendStatus): number =>
    status.costUsd ? (spend.costUsd ?? 0) : tokens(status) > 0 ? tokens(spend) : spend.turns;
  const table = (heading: string, rows: [ComponentChildren, SpendStatus][]): JSX.Element => {
    const sorted = rows.filter(([, { turns }]) => turns > 0).sort(([, a], [, b]) => size(b) - size(a));
    return (
      <table>
        <thead>
          <tr>
            <th>{heading}</th>
            <th class="number">Turns</th>
            <th class="number">Tokens</th>
            <th class="number">Cost</th>
          </tr>
        </thead>
        <tbody>
          {sorted.map(([name, spend]) => (
            <tr>
              <td>
                {name}
                <Meter share={size(spend) / size(sorted[0]![1])} />
              </td>
              <td class="number">{spend.turns}</td>
              <td class="number">{tokens(spend).toLocaleString('en')}</td>
              <td class="number">{price(spend)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    );
  };
  const { unpricedTurns, wasted } = status;
  return (
    <>
      {unpricedTurns > 0 && <p class="callout">{count(unpricedTurns, 'turn')} reported no price.</p>}
      {wasted.turns > 0 && (
        <p class="callout">
          Starting tasks early wasted {count(wasted.turns, 'turn')}
          {wasted.costUsd > 0 && ` (${dollars(wasted.costUsd)})`}.
        </p>
      )}
      <div class="columns">
        <Card title="By role">{table('Role', Object.entries(status.byRole))}</Card>
        <Card title="By task">
          {table(
            'Task',
            [...status.tasks, status.integration].map((task) => [<TaskLink id={task.id} title={task.title} />, task]),
          )}
        </Card>
      </div>
    </>
  );
}
