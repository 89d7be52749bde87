import type { Recorded } from './events.ts';
import type { Change } from './work.ts';

/** What a run has added since the last update. */
export interface Update {
  events: Recorded[];
  /** Whether a process is working on the run now. */
  live: boolean;
}

/** A part of a log. Pages count from 1. */
export interface LogPage {
  text: string;
  page: number;
  pages: number;
}

export interface Diff {
  text: string;
  /** The diff goes on, and is too long to show. */
  cut: boolean;
}

export type Action =
  | { type: 'answer'; task: string; text: string }
  | { type: 'retry' | 'skip'; task: string }
  | { type: 'stop' | 'carry-on' };

/** All that a report holds, in place of a server. */
export interface Snapshot extends Update {
  /** The last page of each log, by its path. */
  logs: Record<string, LogPage>;
  /** By `diffKey`. */
  diffs: Record<string, Diff>;
}

export const diffKey = ({ base, head }: Change): string => `${base}..${head}`;
