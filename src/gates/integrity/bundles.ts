import { inBundle } from '../../model/evidence.ts';
import type { Concern, Evidence } from './concern.ts';

/** The kinds of file that a bundle holds. None of them runs. */
const INERT = /\.(md|txt|png)$|\/((evidence|verdict)\.json|SHA256SUMS|\.gitattributes)$/;

/** No reviewer is shown bundles, so nothing lets a change to one through. Finished work may bring those of its own run. */
export async function touchedBundles({ lab, task, files }: Evidence): Promise<Concern[]> {
  const touched = files.filter(({ path }) => inBundle(path));
  const brought = touched.length > 0 && task?.inHand ? await lab.store.changedFiles(task.inHand.change) : [];
  const excused = new Set(brought.map(({ path }) => path).filter((path) => INERT.test(path)));
  return touched
    .filter(({ path }) => !excused.has(path))
    .map(({ path, status }) => ({ files: [], text: `${path} was ${status}. Only the engine writes evidence.` }));
}
