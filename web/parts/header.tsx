import type { ComponentChildren, JSX } from 'preact';
import { clock, count } from '../../src/model/phrases.ts';
import type { RunStatus } from '../../src/model/status.ts';
import { link, type Run, useElapsed, useLoaded } from '../hooks.ts';
import { address, source } from '../source.ts';
import { ActionButton } from './actions.tsx';
import { Badge, percent, price } from './basics.tsx';

const STATES = ['landed', 'running', 'waiting', 'failed', 'skipped', 'pending'];

export function TopBar({ status }: { status: RunStatus | undefined }): JSX.Element {
  const { value: runs = [] } = useLoaded(async () => source.server?.runs(), []);
  return (
    <header class="top">
      <a class="brand" href={link()}>
        greenlit
      </a>
      {runs.length > 1 ? (
        <select
          aria-label="Run"
          value={status?.name}
          onChange={({ currentTarget }) => location.assign(address('/', { run: currentTarget.value }))}
        >
          {runs.map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
      ) : (
        <span class="quiet clip">{status?.name}</span>
      )}
      <span class="grow" />
      {!source.server && <span class="quiet">Saved report</span>}
      {status?.state === 'running' && <ActionButton action={{ type: 'stop' }} label="Stop" />}
      {status?.state === 'paused' && <ActionButton action={{ type: 'carry-on' }} label="Carry on" />}
    </header>
  );
}

export function Summary({ run }: { run: Run }): JSX.Element {
  const { status } = run;
  const { tasks } = status;
  const tally = STATES.map((state) => ({ state, n: tasks.filter((task) => task.state === state).length }));
  const others = tally.slice(1).flatMap(({ state, n }) => (n > 0 ? `${n} ${state}` : []));
  const tokens = status.inputTokens + status.outputTokens;
  return (
    <>
      <div class="row heading">
        <h1>{status.title || status.name}</h1>
        <span role="status">
          <Badge of={status.state} />
        </span>
      </div>
      <p class="quiet">
        <code>{status.plan}</code> → <code>{status.branch}</code>
      </p>
      <div class="progress" aria-hidden="true">
        {tally.map(({ state, n }) => (
          <span class={state} style={{ width: percent(n / tasks.length) }} />
        ))}
      </div>
      <dl class="figures">
        <Figure name="Landed" value={`${tally[0]!.n} of ${tasks.length}`}>
          {others.join(', ') || count(status.commits, 'commit')}
        </Figure>
        <Figure name="Time" value={clock(useElapsed(run))}>
          pauses left out
        </Figure>
        <Figure name="Cost" value={price(status)}>
          {count(status.turns, 'turn')}
          {tokens > 0 && `, ${count(tokens, 'token')}`}
        </Figure>
        <Figure name="Confidence" value={String(status.confidence)}>
          {status.state === 'running' ? 'of 100, so far' : status.confidenceFlagged ? 'of 100, flagged' : 'of 100'}
        </Figure>
      </dl>
    </>
  );
}

const Figure = (props: { name: string; value: string; children: ComponentChildren }): JSX.Element => (
  <div>
    <dt>{props.name}</dt>
    <dd>
      <strong>{props.value}</strong>
      <span class="quiet">{props.children}</span>
    </dd>
  </div>
);
