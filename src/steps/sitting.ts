import type { ChangedFile } from '../git/store.ts';
import { permits } from '../model/research.ts';
import { askAgain, paragraphs, type Prompt } from '../roles/prompt.ts';
import { MAX_REPORTS, type Reading } from '../roles/reports.ts';
import type { Workspace } from '../workspaces/pool.ts';
import type { StepContext } from './context.ts';
import type { TurnRequest } from './turns.ts';

/** A read-only role's turns on one commit, until it gives a report that holds. */
export interface Sitting<Report> {
  /** Its turns are remembered under this. */
  key: string;
  /** The heading of each follow-up. */
  title: string;
  workspace: Workspace;
  commit: string;
  turn: Omit<TurnRequest, 'id' | 'conversation' | 'followUp' | 'prompt' | 'workspace' | 'env'>;
  /** One to go on with, even after a violation. */
  conversation?: string;
  /** For a role with a shell, which gets dependencies too: which of its changes to the commit void its report. */
  mayNotChange?(file: ChangedFile): boolean;
  /** Called with the commit checked out. */
  prompt(): Promise<Prompt>;
  read(raw: unknown): Promise<Reading<Report>>;
  /** What to ask, once in a conversation, about a report that is valid. */
  askFurther?(report: Report): string | undefined;
}

/** `invalid`: the turns finished, and none of their reports held. */
export type SittingResult<Report> = { report: Report } | { aborted: string } | { failed: string; invalid?: true };

type Context = Pick<StepContext, 'turns' | 'ledger'>;
type Reply = { report: unknown } | { violation: string };

/** An invalid report is asked for again. After a step outside its role, a fresh conversation starts on a clean folder. */
export async function sit<Report>(context: Context, sitting: Sitting<Report>): Promise<SittingResult<Report>> {
  const { key, title } = sitting;
  const { task, role } = sitting.turn;
  let conversation = `${key}/1`;
  let followUp: string | undefined;
  /** The valid report that more was asked about. */
  let queried: { report: Report } | undefined;
  for (let nth = 1, invalid = 0; ; nth++) {
    const known = context.ledger.recall<Reply>(`${key}/${nth}/reply`);
    const reply = known ?? (await ask(context, sitting, { id: `${key}/${nth}`, conversation, followUp }));
    // Running out of time on a further question does not lose the report that led to it.
    if ('failed' in reply) return (sitting.turn.deadline && queried) || reply;

    const reading = 'violation' in reply ? { faults: [reply.violation] } : await sitting.read(reply.report);
    if ('aborted' in reading) return reading;
    if ('report' in reading) {
      followUp = queried ? undefined : sitting.askFurther?.(reading.report);
      if (followUp === undefined) return reading;
      queried = reading;
      continue;
    }

    const message = `The ${role}'s report was discarded. ${reading.faults[0]}`;
    if (!known) context.ledger.note({ type: 'notice', task, message });
    invalid += 1;
    if (invalid === MAX_REPORTS)
      return { failed: `The ${role} gave ${invalid} invalid reports. ${reading.faults.join(' ')}`, invalid: true };
    if ('violation' in reply) {
      conversation = `${key}/${nth + 1}`;
      // It is told what to avoid, and nothing of the discarded report.
      followUp = paragraphs(title, `An earlier report on this was thrown away. ${reply.violation} Keep to your role.`);
      queried = undefined;
    } else {
      followUp = askAgain(title, reading.faults, reply.report);
    }
  }
}

/** A reply is kept with what its turn did to the folder, because a resumed run finds the folder in a later state. */
async function ask<Report>(
  { turns, ledger }: Context,
  sitting: Sitting<Report>,
  which: Pick<TurnRequest, 'id' | 'conversation' | 'followUp'>,
): Promise<Reply | { failed: string }> {
  const { workspace, commit, turn, conversation = which.conversation, mayNotChange } = sitting;
  const beforeKey = `${which.conversation}/before`;
  const fresh = workspace.label() !== which.conversation;
  if (fresh) await workspace.checkout(commit);
  const prepared = await workspace.prepare(turn.signal, () => {});
  // Setting dependencies up may rewrite a lockfile, which is not the agent's doing.
  if (fresh && mayNotChange) ledger.remember(beforeKey, await workspace.snapshot(commit));
  if (fresh) workspace.relabel(which.conversation);
  const place = { workspace: workspace.path, env: prepared.ok ? prepared.env : {} };
  const result = await turns.take({ ...turn, ...which, ...place, conversation, prompt: await sitting.prompt() });
  if ('failed' in result) return result;
  const changed = mayNotChange
    ? (await workspace.editsSince(ledger.recall<string>(beforeKey)!, commit))
        .filter(mayNotChange)
        .map(({ path }) => path)
    : await workspace.changesSince(commit);
  const stray = result.calls?.find((address) => turn.research && !permits(turn.research, address));
  const violation =
    changed.length > 0
      ? `It changed ${changed.slice(0, 10).join(', ')}, and ${turn.phase ? 'this turn may change no file' : 'only writers may change files'}.`
      : stray && `It called ${stray}, which is not allowed.`;
  const reply: Reply = violation ? { violation } : { report: withRelativePaths(result.report, workspace.path) };
  ledger.remember(`${which.id}/reply`, reply);
  return reply;
}

/** Agents often cite absolute paths, which mean nothing once the workspace is reused. */
const withRelativePaths = (report: unknown, folder: string): unknown =>
  JSON.parse(JSON.stringify(report ?? null), (_, value) =>
    typeof value === 'string' ? value.replaceAll(`${folder}/`, '') : value,
  );
