import type { Node } from 'jsonc-parser';
import type { Tick } from '../draft.ts';
import { checkTaskCount } from '../limits.ts';
import { joinText } from '../markdown/shared-text.ts';
import { describeFields, elementsOf, field, fieldsOf, type Json, referencesOf, setField, textOf } from './json.ts';
import { type Reading, some } from './reading.ts';
import { recordTask } from './records.ts';

const DONE = /^(?:done|completed?)$/i;
const SET_ASIDE = /^(?:cancell?ed|deferred)$/i;
/** What Task Master keeps for itself, and rewrites as work goes on. */
const BOOKKEEPING =
  /^(?:id|title|status|dependencies|subtasks|priority|parent(?:Task)?Id|(?:created|updated)At|complexity\w*|recommendedSubtasks|expansionPrompt)$/;

/** Task Master's `tasks.json`: `{ "tasks": […] }`, or one of those for each tag. */
export function readTaskMaster({ root, lineAt }: Json, name: string): Reading | undefined {
  const lists = [['', root] as const, ...fieldsOf(root)].filter(([, list]) => recordsOf(list, 'tasks').length > 0);
  const chosen = lists.find(([tag]) => tag === 'master') ?? lists[0];
  if (!chosen) return undefined;
  const [tag, list] = chosen;
  const records = recordsOf(list, 'tasks');
  checkTaskCount(records.length, name);

  const ticks: Tick[] = [];
  const tasks = records.map((record, at) => {
    const id = textOf(field(record, 'id')) || `${at + 1}`;
    const line = lineAt(record.offset);
    const status = statusOf(record);
    const subtasks = recordsOf(record, 'subtasks');
    for (const open of [record, ...subtasks].filter(isOpen)) {
      ticks.push({ ...setField(open, 'status', 'done'), tasks: [id], steps: [titleOf(open)] });
    }
    // "3.2" is a subtask, whose work is done with Task 3.
    const needs = referencesOf(field(record, 'dependencies'), line)?.map((need) => ({
      ...need,
      id: need.id.replace(/\.\d+$/, ''),
    }));
    return recordTask({
      id,
      line,
      title: titleOf(record),
      body: joinText([describeFields(record, BOOKKEEPING), ...subtasks.map(describeSubtask)]),
      done: DONE.test(status),
      setAside: SET_ASIDE.test(status) ? `it is ${status}` : undefined,
      declared: needs?.filter((need) => need.id !== id),
    });
  });

  const others = lists.filter((other) => other !== chosen).map(([other]) => other);
  const notes = others.length > 0 ? [`Only the tag ${tag} is read, not ${some(others)}.`] : [];
  if (records.some((record) => recordsOf(record, 'subtasks').length > 0))
    notes.push('Subtasks are read as the steps of their task.');
  const metadata = field(list, 'metadata') ?? field(list, 'meta');
  const about = textOf(field(metadata, 'description'));
  const preamble = joinText([about, describeFields(list, /^(?:tasks|meta|metadata)$/)]);
  return { dialect: 'taskmaster', title: textOf(field(metadata, 'projectName')), preamble, tasks, notes, ticks };
}

function describeSubtask(subtask: Node): string {
  const state = isOpen(subtask) ? '' : ` (${statusOf(subtask)})`;
  return joinText([
    `- [${isOpen(subtask) ? ' ' : 'x'}] ${titleOf(subtask)}${state}`,
    describeFields(subtask, BOOKKEEPING),
  ]);
}

function recordsOf(holder: Node, key: string): Node[] {
  return elementsOf(field(holder, key)).filter((record) => titleOf(record) || textOf(field(record, 'description')));
}

function titleOf(record: Node): string {
  return textOf(field(record, 'title'));
}

function statusOf(record: Node): string {
  return textOf(field(record, 'status'));
}

function isOpen(record: Node): boolean {
  return !DONE.test(statusOf(record)) && !SET_ASIDE.test(statusOf(record));
}
