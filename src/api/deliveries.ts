import { RunRefs } from '../git/run-refs.ts';
import { RunRecord } from '../model/fold.ts';
import type { Delivery, InHand, Proof } from '../model/lanes.ts';
import type { Plan } from '../model/plan.ts';
import type { Change } from '../model/work.ts';
import { Ticker } from '../plans/tick.ts';
import { RunFolder } from './run-folder.ts';
import type { Session } from './session.ts';

/** The plan's work in hand, by task. */
export async function deliveriesOf(session: Session, plan: Plan): Promise<Map<string, Delivery>> {
  const { repository, folder } = session;
  const deliveries = new Map<string, Delivery>();
  let proofs: Map<string, Proof> | undefined;
  for (const { id, inHand } of plan.tasks) {
    if (!inHand) continue;
    const { change, message } = inHand;
    proofs ??= plan.judgeOnly ? new Map() : proofsIn(RunFolder.all(repository));
    await new RunRefs(repository, folder.name).buildOn(change.head);
    const proof = proofs.get(keyOf(change));
    deliveries.set(id, { change: await withoutTicks(session, plan.source, inHand), message, proof });
  }
  return deliveries;
}

const keyOf = ({ base, head }: Change): string => `${base} ${head}`;

/** Only the merge queue's own record counts. The fold also takes a commit that the user amended for landed. */
function proofsIn(folders: RunFolder[]): Map<string, Proof> {
  const proofs = new Map<string, Proof>();
  for (const folder of folders) {
    const record = new RunRecord();
    for (const event of folder.events()) {
      if (event.type === 'settled' && event.settlement.state === 'landed') {
        const { gates, work, findings } = record.unit(event.task)!;
        proofs.set(keyOf(event.settlement.change), {
          // A log is in the folder of the run that wrote it.
          gates: [...gates.values()].map(({ log: _log, ...gate }) => gate),
          testChanges: work?.testChanges ?? [],
          disputes: work?.disputes,
          findings: [...findings.values()],
        });
      }
      record.apply(event);
    }
  }
  return proofs;
}

/** Ticks of neighbouring tasks would conflict, so they are made again at the landing. Any other edit of the plan stays. */
async function withoutTicks(
  { store }: Session,
  source: string | undefined,
  { change, tasks }: InHand,
): Promise<Change> {
  if (source === undefined) return change;
  const [before, after] = await Promise.all([store.read(change.base, source), store.read(change.head, source)]);
  if (before === undefined || before === after || new Ticker(source).tick(before, tasks) !== after) return change;
  return { base: change.base, head: await store.overlay(change.head, change.base, [source]) };
}
