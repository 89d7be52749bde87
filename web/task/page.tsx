import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { count, shortCommit, unitId } from '../../src/model/phrases.ts';
import { link, type Run } from '../hooks.ts';
import { TaskActions } from '../parts/actions.tsx';
import { Reason } from '../parts/attention.tsx';
import { Badge, Empty, labelOf, price, Tabs, TaskLink } from '../parts/basics.tsx';
import { Diff } from './diff.tsx';
import { Proof } from './proof.tsx';
import { Rounds } from './rounds.tsx';
import { Transcript } from './transcript.tsx';

const VIEWS = { Proof, Diff, Rounds, Transcript };

export function TaskPage({ run, id, tab }: { run: Run; id: string; tab: string }): JSX.Element {
  const { status, history } = run;
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus();
  }, []);
  const task = [...status.tasks, status.integration].find((each) => each.id === id);
  const live = status.state === 'running';
  const unit = task?.partOf ?? id;
  const known = task !== undefined || history.units.has(id);
  return (
    <>
      <a class="quiet" href={link()}>
        ← {status.title || status.name}
      </a>
      <div class="row heading">
        <h1 tabIndex={-1} ref={heading}>
          {task ? labelOf(task) : unitId(id)}
        </h1>
        {task && <Badge of={task.state} />}
        <span class="grow" />
        {task && <TaskActions task={task} live={live} />}
      </div>
      {task && (
        <p class="row quiet facts">
          {task.stage && <span>Stage: {task.stage}</span>}
          {task.commit && <code title={task.commit}>{shortCommit(task.commit)}</code>}
          {task.rounds > 0 && <span>Sent back {count(task.rounds, 'time')}</span>}
          <span>{count(task.turns, 'turn')}</span>
          <span>Cost: {price(task)}</span>
          {task.ref && <code>{task.ref}</code>}
          {task.partOf && (
            <span>
              Lands with <TaskLink id={task.partOf} />
            </span>
          )}
        </p>
      )}
      {task &&
        history.of(id).needs.map((need) => (
          <p class="quiet prose">
            Needs <TaskLink id={need.id} />: {need.reason}
          </p>
        ))}
      {task?.reason && (
        <div class={`callout ${task.state}`}>
          <Reason task={task} live={live} />
        </div>
      )}
      {!known && <Empty>The run has no such task.</Empty>}
      {task && <Tabs views={VIEWS} under={['task', id]} chosen={tab} props={{ history, id: unit }} />}
      {known && !task && <Transcript history={history} id={id} />}
    </>
  );
}
