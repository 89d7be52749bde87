import { cloneElement, type JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { History } from '../../src/model/history.ts';
import { count, shortCommit } from '../../src/model/phrases.ts';
import { INTEGRATION, type Need } from '../../src/model/plan.ts';
import type { TaskStatus } from '../../src/model/status.ts';
import { link, type Run } from '../hooks.ts';
import { edgePath, NODE, type Place, placeTasks } from '../layout/graph.ts';
import { Badge, labelOf, price } from '../parts/basics.tsx';

/** A task with more edges shows the rest of their reasons on its own page. */
const MOST_LABELS = 4;
const FIRST_DRAWN = 60;

export function Graph({ status, history }: Run): JSX.Element {
  const canvas = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [pointed, setPointed] = useState<string>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    observer.observe(canvas.current!);
    return () => observer.disconnect();
  }, []);

  // The top of a large graph is painted before the rest is built.
  const [limit, setLimit] = useState(FIRST_DRAWN);
  useEffect(() => setLimit(width > 0 ? Infinity : FIRST_DRAWN), [width]);

  const { height, edges, nodes } = useMemo(() => {
    const tasks = width > 0 ? [...status.tasks, status.integration] : [];
    const needs = new Map(tasks.map((task) => [task.id, needsOf(task, history)]));
    const needed = new Set([...needs.values()].flat().map(({ id }) => id));
    const ids = new Map(
      [...needs].map(([id, each]) => [id, each.map((need) => need.id).filter((need) => needs.has(need))]),
    );
    ids.set(
      INTEGRATION,
      [...ids.keys()].filter((id) => id !== INTEGRATION && !needed.has(id)),
    );
    const labels = (id: string): string[] => (id === INTEGRATION ? ['after every task'] : labelsOf(needs.get(id)!));
    const { places, height } = placeTasks(ids, width, (id) => labels(id).length);
    return {
      height,
      edges: [...ids].flatMap(([to, all]) =>
        all.map((from) => ({ ends: [from, to], path: <path d={edgePath(places.get(from)!, places.get(to)!)} /> })),
      ),
      nodes: tasks.map((task) => (
        <Node key={task.id} task={task} place={places.get(task.id)!} labels={labels(task.id)} point={setPointed} />
      )),
    };
  }, [status, width]);
  return (
    <section class="card dotted" aria-label="Task graph">
      <div class="graph" ref={canvas} style={{ height: `${height}px` }}>
        <svg aria-hidden="true">
          <marker id="arrow" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto">
            <polygon points="0,0 6,3 0,6" />
          </marker>
          <g>{edges.slice(0, limit).map(({ path }) => path)}</g>
          <g class="pointed">
            {edges.filter(({ ends }) => ends.includes(pointed!)).map(({ path }) => cloneElement(path))}
          </g>
        </svg>
        {nodes.slice(0, limit)}
      </div>
    </section>
  );
}

const needsOf = ({ id, partOf }: TaskStatus, history: History): Need[] =>
  partOf ? [{ id: partOf, reason: 'lands in one commit with it' }] : history.of(id).needs;

function labelsOf(needs: Need[]): string[] {
  const labels = needs.map(({ id, reason }) => `after ${id}: ${reason}`);
  if (labels.length <= MOST_LABELS) return labels;
  return [...labels.slice(0, MOST_LABELS - 1), `and ${labels.length - MOST_LABELS + 1} more`];
}

interface NodeProps {
  task: TaskStatus;
  place: Place;
  labels: string[];
  point(id: string | undefined): void;
}

function Node({ task, place, labels, point }: NodeProps): JSX.Element {
  const facts = [
    task.commit ? shortCommit(task.commit) : task.stage,
    task.rounds > 0 && count(task.rounds, 'round'),
    task.costUsd ? price(task) : undefined,
  ];
  return (
    <div class="placed" style={{ left: `${place.x}px`, top: `${place.inlet}px`, width: `${NODE.width}px` }}>
      {labels.map((label) => (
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
