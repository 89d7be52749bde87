import { loneTaskPlan } from '../../plans/lone-task.ts';
import type { Flags } from '../conduct.ts';
import { runAndReport } from './run.ts';

export const taskCommand = (words: string[], flags: Flags): Promise<number> =>
  runAndReport({ plan: '-', ...loneTaskPlan(words.join(' ')) }, { ...flags, profile: 'proof' });
