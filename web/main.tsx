import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { type Run, useRoute, useRun } from './hooks.ts';
import { Attention } from './parts/attention.tsx';
import { Empty, Tabs } from './parts/basics.tsx';
import { Summary, TopBar } from './parts/header.tsx';
import { TaskPage } from './task/page.tsx';
import { Confidence } from './views/confidence.tsx';
import { Cost } from './views/cost.tsx';
import { Graph } from './views/graph.tsx';
import { Timeline } from './views/timeline.tsx';

const VIEWS = { Graph, Timeline, Cost, Confidence };

const TROUBLE = {
  lost: 'The connection to greenlit is lost. This is the run as last seen; trying again.',
  refused: 'greenlit no longer serves this address. Run `greenlit ui`, and open the one that it prints.',
};

function App(): JSX.Element {
  const { run, connection } = useRun();
  const [view = '', task = '', tab = ''] = useRoute();
  const title = run ? `${run.status.state} · ${run.status.name} · greenlit` : 'greenlit';
  useEffect(() => void (document.title = title), [title]);
  return (
    <>
      <TopBar status={run?.status} />
      <main>
        {connection !== 'open' && (
          <p class="callout waiting" role="alert">
            {TROUBLE[connection]}
          </p>
        )}
        {!run && <Empty>Reading the run…</Empty>}
        {run && view === 'task' && <TaskPage key={task} run={run} id={task} tab={tab} />}
        {run && view !== 'task' && <Overview run={run} view={view} />}
      </main>
    </>
  );
}

function Overview({ run, view }: { run: Run; view: string }): JSX.Element {
  return (
    <>
      <Summary run={run} />
      <Attention status={run.status} />
      <Tabs views={VIEWS} under={[]} chosen={view} props={run} />
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement('div')));
