import type { RunStatus } from '../../model/status.ts';
import type { Line } from '../screen.ts';
import { clock, cost, count, section, table } from './phrases.ts';

/** Where a run's time and money went. */
export function accounts({ stageMs, byRole, wasted }: RunStatus): Line[] {
  const price = wasted.costUsd > 0 ? `, $${wasted.costUsd.toFixed(2)}` : '';
  return [
    ...section(
      'Time by stage, summed over tasks',
      table(Object.entries(stageMs).map(([stage, ms]) => [stage, clock(ms)])),
    ),
    ...section('Cost by role', table(Object.entries(byRole).map(([role, spend]) => [role, cost(spend)]))),
    ...(wasted.turns > 0 ? ['', `Early starts wasted ${count(wasted.turns, 'turn')}${price}.`] : []),
  ];
}
