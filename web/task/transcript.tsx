import type { JSX } from 'preact';
import { logsOf, type Span } from '../../src/model/history.ts';
import { clock } from '../../src/model/phrases.ts';
import { Badge, Empty } from '../parts/basics.tsx';
import { Fold, Log } from '../parts/log.tsx';
import { source } from '../source.ts';
import type { UnitProps } from './unit.ts';

export const nameOf = ({ turn, gates }: Span): string =>
  turn ? [turn.role, turn.phase].filter(Boolean).join(' · ') : gates.map(({ name }) => name).join(', ');

export function Transcript({ history, id }: UnitProps): JSX.Element {
  const spans = history.of(id).spans.filter((span) => logsOf(span).length > 0);
  if (spans.length === 0) return <Empty>No turn has started yet.</Empty>;
  return (
    <section class="card">
      {spans.map((span) => (
        <div class="item">
          <Fold open={span.to === undefined || span === spans[0]} summary={<Heading span={span} />}>
            {span.fault && <p class="fault prose">{span.fault}</p>}
            {[...new Set(logsOf(span))].map((path) => (
              <Log path={path} growing={span.to === undefined} />
            ))}
            {span.turn && source.server && (
              <Fold summary="Prompt">
                <Log path={`${span.turn.turn}.prompt.md`} />
              </Fold>
            )}
          </Fold>
        </div>
      ))}
    </section>
  );
}

const Heading = ({ span }: { span: Span }): JSX.Element => (
  <>
    <strong>{nameOf(span)}</strong>{' '}
    <span class="quiet">
      {span.turn?.agent ?? 'gate'} · at {clock(span.from)}
      {span.to !== undefined && ` · took ${clock(span.to - span.from)}`}
    </span>{' '}
    {span.to === undefined && <Badge of="running" />}
    {(span.fault || span.gates.some(({ result }) => result === 'fail')) && <Badge of="fail" />}
  </>
);
