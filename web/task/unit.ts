import type { History } from '../../src/model/history.ts';

/** What each tab of a task's page is given. */
export interface UnitProps {
  history: History;
  /** The unit that the task lands in. */
  id: string;
}
