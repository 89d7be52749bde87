import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { describeRun } from '../src/model/describe-run.ts';
import { History } from '../src/model/history.ts';
import type { RunStatus } from '../src/model/status.ts';
import { type Connection, source } from './source.ts';

export interface Run {
  history: History;
  status: RunStatus;
}

export function useRun(): { run: Run | undefined; connection: Connection } {
  const [run, setRun] = useState<Run>();
  const [connection, setConnection] = useState<Connection>('open');
  useLayoutEffect(() => {
    const history = new History();
    source.follow(({ events, live }) => {
      for (const event of events) history.apply(event);
      setRun({ history, status: describeRun(history.record, { live, locate: (path) => path }) });
    }, setConnection);
  }, []);
  return { run, connection };
}

/** A number that grows each second while `active`. */
export function useTick(active: boolean): number {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = active ? setInterval(() => setTick((last) => last + 1), 1000) : undefined;
    return () => clearInterval(timer);
  }, [active]);
  return tick;
}

/** The run's own clock, which goes on between the events of a live run. */
export function useElapsed({ status, history }: Run): number {
  const ticking = status.state === 'running' && source.server !== undefined;
  useTick(ticking);
  return status.elapsedMs + (ticking ? Math.max(0, Date.now() - history.lastAt) : 0);
}

/** The last result stays until the next has come. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[]): { value?: Value; error?: string } {
  const [result, setResult] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setResult({ value }),
      (error: Error) => wanted && setResult({ error: error.message }),
    );
    return () => void (wanted = false);
  }, inputs);
  return result;
}

/** The parts of the address after `#/`, so that every view can be linked to and gone back from. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  return hash.slice(2).split('/').map(decodeURIComponent);
}

export const link = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;
