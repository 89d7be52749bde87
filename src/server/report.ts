import { RunFolder, type RunSelector } from '../api/run-folder.ts';
import { updates } from '../api/watch.ts';
import { diffKey, type Snapshot } from '../model/dashboard.ts';
import { History, logsOf } from '../model/history.ts';
import { maskStrings } from '../secrets/mask.ts';
import { renderPage } from './page.ts';
import { maskOf, readDiff, readLog } from './run-files.ts';

/** Past this much text, diffs and logs are left out, so that the file can still be attached and opened. */
const ROOM_CHARS = 20_000_000;

/** The dashboard of a run as it stands, in one file that needs no server. */
export async function htmlReport(selector: RunSelector): Promise<string> {
  const run = await RunFolder.select(selector);
  const mask = await maskOf(run);
  const snapshot: Snapshot = { events: [], live: false, logs: {}, diffs: {} };
  for await (const { json, live } of updates(run, 0)) {
    Object.assign(snapshot, { live, events: maskStrings(JSON.parse(json), mask) });
    break;
  }

  const history = new History(snapshot.events);
  let room = ROOM_CHARS;
  for (const { change } of [...history.units.keys()].flatMap((id) => history.revisions(id))) {
    if (room <= 0) break;
    const diff = await readDiff(run, change, mask).catch(() => undefined);
    if (diff) room -= (snapshot.diffs[diffKey(change)] = diff).text.length;
  }
  for (const path of new Set([...history.units.values()].flatMap(({ spans }) => spans.flatMap(logsOf)))) {
    if (room <= 0) break;
    const log = await readLog(run.path, path);
    if (log) room -= (snapshot.logs[path] = log).text.length;
  }
  return renderPage(snapshot);
}
