import { checkTaskCount } from '../limits.ts';
import { describeFields, elementsOf, field, fieldsOf, type Json, referencesOf, setField, textOf } from './json.ts';
import type { Reading } from './reading.ts';
import { recordTask } from './records.ts';

const BOOKKEEPING = /^(?:id|title|passes|priority|dependsOn|dependencies)$/;

/** Ralph's `prd.json`. Ralph takes its stories one at a time, the lowest `priority` first. */
export function readRalph({ root, lineAt }: Json, name: string): Reading | undefined {
  const [key, list] =
    fieldsOf(root).find(([label, value]) => label === 'userStories' || field(elementsOf(value)[0], 'passes')) ?? [];
  const records = elementsOf(list).filter((record) => fieldsOf(record).length > 0);
  if (records.length === 0) return undefined;
  checkTaskCount(records.length, name);

  const stories = records.map((record, at) => {
    const line = lineAt(record.offset);
    const task = recordTask({
      id: textOf(field(record, 'id')) || `${at + 1}`,
      line,
      title: textOf(field(record, 'title') ?? field(record, 'description')),
      body: describeFields(record, BOOKKEEPING),
      done: field(record, 'passes')?.value === true,
      declared: referencesOf(field(record, 'dependsOn') ?? field(record, 'dependencies'), line),
    });
    const priority = Number(/-?\d+(?:\.\d+)?/.exec(textOf(field(record, 'priority')))?.[0] ?? Number.MAX_VALUE);
    return { task, priority, tick: { ...setField(record, 'passes', true), tasks: [task.id], steps: [task.title] } };
  });
  const tasks = stories.toSorted((a, b) => a.priority - b.priority).map(({ task }) => task);
  // A story that is done holds nothing back, so the chain passes over it.
  const open = tasks.filter(({ done }) => !done);
  for (const [at, task] of open.entries()) if (at > 0 && !task.declared) task.stated = [{ id: open[at - 1]!.id }];

  const rest = { ...root, children: root.children!.filter(({ children }) => children![0]!.value !== key) };
  return {
    dialect: 'ralph-prd',
    title: textOf(field(root, 'project') ?? field(root, 'name')),
    preamble: describeFields(rest, /^(?:branchName|metadata)$/),
    tasks,
    notes: [],
    ticks: stories.filter(({ task }) => !task.done).map(({ tick }) => tick),
  };
}
