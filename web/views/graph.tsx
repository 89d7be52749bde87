import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, shortCommit, unitId } from '../../src/model/phrases.ts';
import { INTEGRATION, type Need } from '../../src/model/plan.ts';
import type { TaskStatus } from '../../src/model/status.ts';
import { link, type Run } from '../hooks.ts';
import { edgePath, MOST_LABELS, NODE, type Place, placeTasks } from '../layout/graph.ts';
import { Badge, labelOf, price } from '../parts/basics.tsx';

export function Graph({ status, history }: Run): JSX.Element {
  const canvas = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [pointed, setPointed] = useState<string>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    observer.observe(canvas.current!);
    return () => observer.disconnect();
  }, []);

  const tasks = width > 0 ? [...status.tasks, status.integration] : [];
  const needs = new Map(
    status.tasks.map(({ id, partOf }) => [
      id,
      partOf ? [{ id: partOf, reason: 'lands in one commit with it' }] : history.of(id).needs,
    ]),
  );
  const needed = new Set([...needs.values()].flat().map(({ id }) => id));
  const last = status.tasks.filter(({ id }) => !needed.has(id));
  const ids = new Map([...needs].map(([id, each]) => [id, each.map((need) => need.id)]));
  const { places, height } = placeTasks(new Map([...ids, [INTEGRATION, last.map(({ id }) => id)]]), width);
  needs.set(
    INTEGRATION,
    last.map(({ id }) => ({ id, reason: 'reviewed with the whole branch' })),
  );

  const edges = (ends: (from: string, to: string) => boolean): JSX.Element[] =>
    tasks.flatMap(({ id: to }) =>
      needs
        .get(to)!
        .filter(({ id }) => places.has(id) && ends(id, to))
        .map(({ id }) => <path d={edgePath(places.get(id)!, places.get(to)!)} />),
    );
  return (
    <section class="card dotted" aria-label="Task graph">
      <div class="graph" ref={canvas} style={{ height: `${height}px` }}>
        <svg aria-hidden="true">
          <marker id="arrow" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto">
            <polygon points="0,0 6,3 0,6" />
          </marker>
          <g>{edges(() => true)}</g>
          <g class="pointed">{edges((...ends) => ends.includes(pointed!))}</g>
        </svg>
        {tasks.map((task) => (
          <Node key={task.id} task={task} place={places.get(task.id)!} needs={needs.get(task.id)!} point={setPointed} />
        ))}
      </div>
    </section>
  );
}

interface NodeProps {
  task: TaskStatus;
  place: Place;
  needs: Need[];
  point(id: string | undefined): void;
}

function Node({ task, place, needs, point }: NodeProps): JSX.Element {
  const labels = needs.map(({ id, reason }) => `${unitId(id)}: ${reason}`);
  const shown = labels.length > MOST_LABELS ? labels.slice(0, MOST_LABELS - 1) : labels;
  const facts = [
    task.commit ? shortCommit(task.commit) : task.stage,
    task.rounds > 0 && count(task.rounds, 'round'),
    task.costUsd ? price(task) : undefined,
  ];
  return (
    <div class="placed" style={{ left: `${place.x}px`, top: `${place.inlet}px`, width: `${NODE.width}px` }}>
      {[...shown, ...(shown === labels ? [] : [`and ${labels.length - shown.length} more`])].map((label) => (
        <span class="edge-label clip" title={label}>
          {label}
        </span>
      ))}
      <a
        class={`node ${task.state}`}
        href={link('task', task.id)}
        title={task.title}
        onPointerEnter={() => point(task.id)}
        onPointerLeave={() => point(undefined)}
        onFocus={() => point(task.id)}
      >
        <strong class="clip">{labelOf(task)}</strong>
        <span class="clip quiet">
          <Badge of={task.state} /> {facts.filter(Boolean).join(' · ')}
        </span>
      </a>
    </div>
  );
}
