import type { JSX } from 'preact';
import type { RunStatus, TaskStatus } from '../../src/model/status.ts';
import { AnswerForm, TaskActions } from './actions.tsx';
import { Badge, TaskLink } from './basics.tsx';
import { Fold } from './log.tsx';

const MOST_SHOWN = 3;

/** What is stuck, and the means to move it. */
export function Attention({ status }: { status: RunStatus }): JSX.Element {
  const live = status.state === 'running';
  const units = [...status.tasks.filter(({ partOf }) => !partOf), status.integration];
  const stuck = ['waiting', 'failed'].flatMap((state) => units.filter((task) => task.state === state));
  const callout = (task: TaskStatus): JSX.Element => (
    <section key={task.id} class={`callout ${task.state}`}>
      <header class="row">
        <Badge of={task.state} />
        <strong class="grow">
          <TaskLink id={task.id} title={task.title} />
        </strong>
        <TaskActions task={task} live={live} />
      </header>
      <Reason task={task} live={live} />
    </section>
  );
  return (
    <div class="attention" aria-live="polite">
      {status.reason && <p class={`callout prose ${status.state}`}>{status.reason}</p>}
      {stuck.slice(0, MOST_SHOWN).map(callout)}
      {stuck.length > MOST_SHOWN && (
        <div class="callout">
          <Fold summary={`${stuck.length - MOST_SHOWN} more`}>{stuck.slice(MOST_SHOWN).map(callout)}</Fold>
        </div>
      )}
    </div>
  );
}

export const Reason = ({ task, live }: { task: TaskStatus; live: boolean }): JSX.Element => (
  <>
    <p class="prose reason">{task.reason}</p>
    {task.state === 'waiting' && <AnswerForm key={task.reason} task={task.id} live={live} />}
  </>
);
