import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Span } from '../../src/model/history.ts';
import { clock, unitId } from '../../src/model/phrases.ts';
import { INTEGRATION } from '../../src/model/plan.ts';
import { link, type Run, useElapsed } from '../hooks.ts';
import { criticalPath, lanesOf } from '../layout/timeline.ts';
import { Empty, percent, TaskLink } from '../parts/basics.tsx';
import { nameOf } from '../task/transcript.tsx';

const LANE_HEIGHT = 24;
const TICKS = [0, 0.25, 0.5, 0.75];
const ZOOMS = [1, 4, 16];
const LEGEND = { writer: 'Writer', reader: 'Other agent', pass: 'Gate', fail: 'Failed', slowest: 'Critical path' };

function kindOf({ turn, gates, fault }: Span): string {
  if (fault || gates.some(({ result }) => result === 'fail')) return 'fail';
  if (turn) return turn.phase ? 'writer' : 'reader';
  return gates.some(({ result }) => result === 'pass') ? 'pass' : 'skipped';
}

export function Timeline(run: Run): JSX.Element {
  const { history, status } = run;
  const now = useElapsed(run);
  const [zoom, setZoom] = useState(1);
  const { rows, critical } = useMemo(() => {
    const units = [...history.units].filter(([, { spans }]) => spans.length > 0);
    const all = status.tasks.map(({ id }) => id);
    return {
      rows: units.map(([id, { spans }]) => ({ id, lanes: [...lanesOf(spans)] })).sort((a, b) => start(a) - start(b)),
      critical: criticalPath(
        units.flatMap(([, { spans }]) => spans),
        (id) => (id === INTEGRATION ? all : (history.record.unit(id)?.needs ?? [])),
      ),
    };
  }, [status]);
  if (rows.length === 0) return <Empty>No turn has started yet.</Empty>;

  const bar = ([span, lane]: [Span, number]): JSX.Element => {
    const length = (span.to ?? now) - span.from;
    const share = length / now;
    return (
      <a
        class={`bar ${kindOf(span)} ${critical.has(span) ? 'slowest' : ''}`}
        href={link('task', span.task, 'transcript')}
        tabIndex={-1}
        title={`${nameOf(span)}, ${clock(length)}${critical.has(span) ? ', on the critical path' : ''}`}
        style={{ left: percent(span.from / now), width: percent(share), top: `${lane * LANE_HEIGHT}px` }}
      >
        {share * zoom > 0.035 && (span.turn?.phase ?? nameOf(span))}
      </a>
    );
  };
  return (
    <section class="card" aria-label="Timeline">
      <p class="row legend quiet">
        {Object.entries(LEGEND).map(([kind, name]) => (
          <span>
            <i class={`bar ${kind}`} /> {name}
          </span>
        ))}
        <span class="grow" />
        <span role="group" aria-label="Zoom" class="actions">
          {ZOOMS.map((each) => (
            <button aria-pressed={each === zoom} onClick={() => setZoom(each)}>
              {each}×
            </button>
          ))}
        </span>
      </p>
      <div class="scroller" tabIndex={0} role="group" aria-label="Turns and gates">
        <div class="timeline" style={{ width: percent(zoom) }}>
          <div class="track-row">
            <span />
            <div class="track axis quiet">
              {TICKS.map((tick) => (
                <span style={{ left: percent(tick) }}>{clock(tick * now)}</span>
              ))}
            </div>
          </div>
          {rows.map(({ id, lanes }) => (
            <div class="track-row" key={id}>
              <span class="clip">
                <TaskLink id={id} title={history.record.unit(id)?.title ?? unitId(id)} />
              </span>
              <div
                class="track"
                style={{ height: `${(Math.max(...lanes.map(([, lane]) => lane)) + 1) * LANE_HEIGHT}px` }}
              >
                {lanes.map(bar)}
              </div>
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}

const start = ({ lanes }: { lanes: [Span, number][] }): number => lanes[0]![0].from;
