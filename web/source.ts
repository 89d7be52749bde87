import { type Action, type Diff, diffKey, type LogPage, type Snapshot, type Update } from '../src/model/dashboard.ts';
import type { Change } from '../src/model/work.ts';

export type Connection = 'open' | 'lost' | 'refused';

/** Where the page gets a run from: the server, or the snapshot in a report. */
export interface Source {
  follow(onUpdate: (update: Update) => void, onConnection: (connection: Connection) => void): void;
  /** The last page by default. */
  log(path: string, page?: number): Promise<LogPage>;
  diff(change: Change): Promise<Diff>;
  /** Absent in a report. */
  server?: { act(action: Action): Promise<unknown>; runs(): Promise<string[]> };
}

/** The page's own query holds the run's name and the token. */
export function address(path: string, query: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...query })}`;
}

async function request<Body>(url: string, init?: RequestInit): Promise<Body> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Body;
}

const served: Source = {
  follow(onUpdate, onConnection) {
    // The browser reconnects by itself, and names the last event that it had.
    const stream = new EventSource(address('/run/events'));
    stream.onmessage = ({ data }: MessageEvent<string>) => onUpdate(JSON.parse(data) as Update);
    stream.onopen = () => onConnection('open');
    stream.onerror = () => onConnection(stream.readyState === EventSource.CLOSED ? 'refused' : 'lost');
  },
  log: (path, page) => request(address('/run/log', { path, ...(page && { page: String(page) }) })),
  diff: ({ base, head }) => request(address('/run/diff', { base, head })),
  server: {
    act: (action) => request(address('/run/actions'), { method: 'POST', body: JSON.stringify(action) }),
    runs: () => request(address('/runs')),
  },
};

function saved(snapshot: Snapshot): Source {
  const held = async <Value>(value: Value | undefined): Promise<Value> => {
    if (value === undefined) throw new Error('The report does not hold this. `greenlit ui` shows it.');
    return value;
  };
  return {
    follow: (onUpdate) => onUpdate(snapshot),
    log: (path) => held(snapshot.logs[path]),
    diff: (change) => held(snapshot.diffs[diffKey(change)]),
  };
}

const snapshot = JSON.parse(document.getElementById('snapshot')!.textContent) as Snapshot | null;

export const source = snapshot ? saved(snapshot) : served;
