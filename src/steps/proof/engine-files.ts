import type { Change } from '../../model/work.ts';
import type { StepContext } from '../context.ts';

/** The bundles' folder, and a file or link that would take its place. Some file systems ignore case. */
const ENGINES_OWN = /^\.agent(?:\/tasks(?:\/.*)?)?$/is;

/** A writer's turn without what it did to the evidence bundles, which the engine alone writes. */
export async function withoutEngineFiles({ store, ledger }: StepContext, task: string, turn: Change): Promise<string> {
  if (turn.base === turn.head) return turn.head;
  const paths = (await store.changedFiles(turn)).map(({ path }) => path).filter((path) => ENGINES_OWN.test(path));
  if (paths.length === 0) return turn.head;
  const message = `The writer's changes to ${paths.slice(0, 10).join(', ')} were discarded. Only the engine writes evidence.`;
  ledger.note({ type: 'notice', task, message });
  const restored = await store.overlay(turn.head, turn.base, paths);
  return store.commitTree(await store.treeOf(restored), turn.base);
}
