import { join } from 'node:path';
import { status } from '../../api/status.ts';
import { watch } from '../../api/watch.ts';
import { GreenlitError } from '../../model/errors.ts';
import type { Recorded } from '../../model/events.ts';
import { RunRecord } from '../../model/fold.ts';
import { INTEGRATION } from '../../model/plan.ts';
import { stdout } from '../../terminal/screen.ts';
import { Transcript } from '../../terminal/transcript.ts';
import { unitId } from '../../terminal/wording/phrases.ts';
import { story } from '../../terminal/wording/story.ts';

export async function logsCommand(task: string | undefined, flags: { run?: string; follow?: boolean }): Promise<void> {
  const id = task === undefined ? undefined : await knownUnit(task, flags.run);
  const { folder, events } = await watch({ ...flags, signal: stdout.closed });
  const record = new RunRecord();
  const transcript = new Transcript(stdout);
  for await (const event of events) {
    record.apply(event);
    if (event.type === 'started') transcript.finishAll();
    if (id !== undefined && !('task' in event && event.task === id)) continue;
    transcript.say(story(event, record));
    if (id !== undefined) addLogs(transcript, event, folder);
  }
  transcript.finishAll();
  await transcript.printed();
}

function addLogs(transcript: Transcript, event: Recorded, folder: string): void {
  if (event.type === 'turn-started') transcript.show(join(folder, event.log), event.turn);
  if (event.type === 'turn-ended') transcript.finish(event.turn);
  if (event.type === 'gate' && event.gate.log) transcript.show(join(folder, event.gate.log));
}

async function knownUnit(task: string, run: string | undefined): Promise<string> {
  const ids = [...(await status({ run })).tasks.map(({ id }) => id), INTEGRATION];
  const id = ids.find((each) => unitId(each) === task);
  if (id !== undefined) return id;
  throw new GreenlitError('unknown-task', `The run has no task "${task}".`, {
    hint: `Use one of ${ids.map(unitId).join(', ')}.`,
  });
}
