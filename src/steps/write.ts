import { randomUUID } from 'node:crypto';
import type { Task, Unit } from '../model/plan.ts';
import type { WriterReport } from '../model/reports.ts';
import type { StepCall, StepResult, WriteInput } from '../model/steps.ts';
import { workspaceOwner } from '../model/work.ts';
import { isOpen } from '../plans/units.ts';
import { askAgain, heading } from '../roles/prompt.ts';
import { MAX_REPORTS, type Reading, WRITER_REPORT } from '../roles/reports.ts';
import { writerPrompt } from '../roles/writer.ts';
import type { Workspace } from '../workspaces/pool.ts';
import type { StepContext } from './context.ts';
import { handOff } from './hand-off.ts';
import { databaseBrief } from './data/brief.ts';
import { describeInterfaces } from './interfaces.ts';
import { withoutEngineFiles } from './proof/engine-files.ts';

type Written = StepResult<'write'>;

const NEIGHBOURS = 60;

const restingAt = (commit: string): string => `at ${commit}`;

export async function write(context: StepContext, input: WriteInput, { key, signal }: StepCall): Promise<Written> {
  const { ledger, pool } = context;
  const finished = ledger.recall<Written>(key);
  if (finished) return finished;

  const start = input.work.change.head;
  const workspace = await pool.lease('writer', workspaceOwner(input.task, input.work));
  // A label that names this step means that the files are its half-done work. Turns are remembered under the label,
  // so that a report is never trusted once the files that it speaks of are gone.
  if (!workspace.label()?.startsWith(`${key}@`)) {
    const label = `${key}@${randomUUID()}`;
    const partial = ledger.recall<string>(`${key}/partial`);
    if (!partial && workspace.label() === restingAt(start)) workspace.relabel(label);
    else await workspace.checkout(partial ?? start, label);
  }

  const outcome = await getReport(context, input, workspace, signal).catch(async (error: unknown) => {
    ledger.remember(`${key}/partial`, await workspace.snapshot(start));
    throw error;
  });
  const left = await workspace.snapshot(start);
  const written = { head: await withoutEngineFiles(context, input.task, { base: start, head: left }), ...outcome };
  ledger.remember(key, written);
  workspace.relabel(restingAt(left));
  return written;
}

async function getReport(
  context: StepContext,
  { task: id, phase, work, needs }: WriteInput,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<{ report: WriterReport } | { failed: string }> {
  const task = context.tasks.get(id);
  const { role, conversation } = work.writer;
  const [prepared, interfaces, commands] = await Promise.all([
    workspace.prepare(signal, () => {}),
    describeInterfaces(context, needs, work.change.base),
    context.gates.commandsFor(work.change),
  ]);
  const setupFailure = prepared.ok ? undefined : `$ ${prepared.command}\n${prepared.output}`;
  const facts = {
    background: context.background,
    task,
    phase,
    work,
    interfaces,
    handOff: await handOff(context, { commit: work.change.head, paths: task?.files.map(({ path }) => path) ?? [] }),
    setupFailure,
    database: await databaseBrief(context, id, work),
    others: neighbours(context, task),
  };
  const turn = {
    task: id,
    role,
    phase,
    conversation,
    signal,
    prompt: writerPrompt({ ...facts, testCommand: commands.test }),
    schema: WRITER_REPORT.schema,
    workspace: workspace.path,
    env: prepared.ok ? prepared.env : {},
  };

  let followUp: string | undefined;
  for (let nth = 1; ; nth++) {
    const result = await context.turns.take({ ...turn, id: `${workspace.label()}/${nth}`, followUp });
    if ('failed' in result) return result;
    const reading = withKnownNeeds(context, id, WRITER_REPORT.read(result.report));
    if ('report' in reading) return reading;
    if ('aborted' in reading) return { report: { status: 'blocked', summary: reading.aborted } };
    if (nth === MAX_REPORTS) return { failed: `The ${role} gave ${nth} invalid reports. ${reading.faults.join(' ')}` };
    context.ledger.note({ type: 'notice', task: id, message: `The ${role}'s report is invalid: ${reading.faults[0]}` });
    followUp = askAgain(heading(role, phase, task), reading.faults, result.report);
  }
}

/** The workflow knows units, and a writer names tasks. */
function withKnownNeeds({ unitOf }: StepContext, own: string, reading: Reading<WriterReport>): Reading<WriterReport> {
  if (!('report' in reading) || !reading.report.needs?.length) return reading;
  const { needs, ...report } = reading.report;
  // Beside "done" the list can only be of tasks that the work already stands on.
  if (report.status === 'done' || !unitOf.has(own)) return { report };
  const unknown = needs.filter((id) => (unitOf.get(id) ?? own) === own);
  if (unknown.length > 0)
    return { faults: [`needs: ${unknown.join(', ')} is not the id of another task in the plan.`] };
  return { report: { ...report, needs: [...new Set(needs.map((id) => unitOf.get(id)!))] } };
}

/** Where the plan declares no order, the writer is the last to be able to notice a missed need. */
function neighbours({ plan }: StepContext, unit: Unit | undefined): Task[] {
  if (!unit || plan.declaresOrder) return [];
  const from = Math.max(0, plan.tasks.findIndex(({ id }) => id === unit.id) - NEIGHBOURS / 2);
  return plan.tasks.slice(from, from + NEIGHBOURS).filter((task) => isOpen(task) && !unit.members.includes(task.id));
}
