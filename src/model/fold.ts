import { Accounts } from './accounts.ts';
import type { AgentFault, Usage } from './agent.ts';
import type { ManualStep, PlannedTask, Recorded, RunState } from './events.ts';
import type { KeptBundle, SpecReview } from './evidence.ts';
import type { GateResult } from './gates.ts';
import { INTEGRATION } from './plan.ts';
import type { Role } from './roles.ts';
import type { Settlement } from './run-input.ts';
import type { RunStatus, Spend } from './status.ts';
import { type Answer, type BranchLook, type Dispute, findingKey, type OpenFinding, type Work } from './work.ts';

export interface UnitRecord {
  id: string;
  title: string;
  needs: string[];
  /** The first task of its unit, when that is another. Only that one has work, questions and spend. */
  partOf?: string | undefined;
  /** The other tasks that land with this one. */
  members: UnitRecord[];
  work?: Work | undefined;
  settled?: Settlement | undefined;
  question?: string | undefined;
  restore?: string | undefined;
  gates: Map<string, GateResult>;
  findings: Map<string, OpenFinding>;
  disputes: Dispute[];
  specReview?: SpecReview | undefined;
  evidence?: KeptBundle | undefined;
  spend: Spend;
}

/** What a run's events add up to. Every view, and every new journal, starts from this. */
export class RunRecord {
  heading: Pick<RunStatus, 'name' | 'plan' | 'invocation' | 'title' | 'branch' | 'base'> = {
    name: '',
    plan: '',
    title: '',
    branch: '',
    base: '',
  };
  state: RunState = 'running';
  reason: string | undefined;
  flags: string[] = [];
  baseline: GateResult[] = [];
  tasks = new Map<string, UnitRecord>();
  integration = newUnit({ id: INTEGRATION, title: 'Integration review', needs: [] });
  branchLook: BranchLook | undefined;
  manualSteps: ManualStep[] = [];
  /** The user's answer to the planner's questions. */
  planAnswer: Answer | undefined;
  /** Where the run last had its branch. */
  tip: string | undefined;
  commits = 0;
  readonly spend = noSpend();
  readonly accounts = new Accounts();
  readonly byRole: Partial<Record<Role, Spend>> = {};
  elapsedMs = 0;
  #lastAt = 0;

  constructor(events: Iterable<Recorded> = []) {
    for (const event of events) this.apply(event);
  }

  /** The unit that a task lands in. */
  unit(id: string): UnitRecord | undefined {
    return id === INTEGRATION ? this.integration : this.tasks.get(this.tasks.get(id)?.partOf ?? id);
  }

  apply(event: Recorded): void {
    if (event.type !== 'started' && event.type !== 'planned' && event.type !== 'answered') {
      this.elapsedMs += event.at - this.#lastAt;
    }
    if (event.type !== 'answered') this.#lastAt = event.at;

    switch (event.type) {
      case 'planned': {
        const { name, plan, invocation, title, branch, base } = event;
        this.heading = { name, plan, invocation, title, branch, base };
        this.tip = event.tip ?? this.tip;
        this.tasks = new Map(event.tasks.map((task) => [task.id, newUnit(task, this.tasks.get(task.was ?? ''))]));
        for (const task of this.tasks.values()) this.tasks.get(task.partOf ?? '')?.members.push(task);
        this.manualSteps = event.manualSteps;
        this.integration.settled = undefined;
        this.integration.question = undefined;
        break;
      }
      case 'started':
        this.state = 'running';
        this.reason = undefined;
        this.flags = event.flags;
        break;
      case 'ended':
        this.state = event.state;
        this.reason = event.reason;
        break;
      case 'baseline':
        this.baseline = event.gates;
        break;
      case 'plan-answered':
        this.planAnswer = event.answer;
        break;
      case 'branch-reviewed':
        this.branchLook = event.look;
        break;
      case 'turn-ended':
        for (const spend of [this.spend, (this.byRole[event.role] ??= noSpend()), this.unit(event.task)?.spend]) {
          if (spend) addTurn(spend, event.usage, event.fault);
        }
        break;
      case 'settled':
        if (event.settlement.state !== 'landed') break;
        this.tip = event.settlement.change.head;
        if (this.tip !== event.settlement.change.base) this.commits += 1;
        break;
    }
    const unit = 'task' in event ? this.unit(event.task ?? '') : undefined;
    if (!unit) return;
    this.accounts.apply(event, unit, this.elapsedMs);
    applyToUnit(unit, event);
  }
}

function applyToUnit(unit: UnitRecord, event: Recorded): void {
  switch (event.type) {
    case 'work':
      // A verdict on code that the writer has since changed says nothing about the task as it is.
      if (event.work.turns !== unit.work?.turns) {
        unit.gates = new Map([...unit.gates].filter(([name]) => ['pre-flight', 'spec', 'red'].includes(name)));
      }
      unit.work = event.work;
      unit.disputes = event.work.disputes ?? unit.disputes;
      for (const each of [unit, ...unit.members]) each.evidence = undefined;
      break;
    case 'evidence':
      for (const each of [unit, ...unit.members]) each.evidence = event.bundle;
      break;
    case 'gate':
      unit.gates.set(event.gate.name, event.gate);
      break;
    case 'reviewed':
      for (const finding of event.open) unit.findings.set(findingKey(finding), finding);
      if (['spec-reviewer', 'overseer'].includes(event.role) && event.report.criteria.length > 0) {
        unit.specReview = { commit: event.commit, criteria: event.report.criteria };
      }
      break;
    case 'backed-up':
      unit.restore = event.restore;
      break;
    case 'reordered':
      unit.needs = event.needs;
      break;
    case 'asked':
      unit.question = event.question;
      break;
    case 'answered':
      unit.question = undefined;
      break;
    case 'settled':
      for (const each of [unit, ...unit.members]) Object.assign(each, { settled: event.settlement, gates: unit.gates });
      unit.question = undefined;
      if (event.settlement.state === 'landed' && unit.id === INTEGRATION) unit.work = undefined;
      break;
  }
}

function newUnit(task: PlannedTask, before?: UnitRecord): UnitRecord {
  const findings = [...(before?.findings.values() ?? [])].map((finding) => ({ ...finding, task: task.id }));
  return {
    id: task.id,
    title: task.title,
    needs: task.needs.map((need) => need.id),
    partOf: task.partOf,
    members: [],
    work: task.work ?? before?.work,
    settled: task.settled,
    restore: before?.restore,
    gates: before?.gates ?? new Map(),
    findings: new Map(findings.map((finding) => [findingKey(finding), finding])),
    disputes: before?.disputes ?? [],
    specReview: before?.specReview,
    evidence: before?.evidence,
    spend: before?.spend ?? noSpend(),
  };
}

const noSpend = (): Spend => ({ costUsd: 0, inputTokens: 0, outputTokens: 0, turns: 0, unpricedTurns: 0 });

function addTurn(spend: Spend, usage: Usage | undefined, fault: AgentFault | undefined): void {
  // A turn that the provider turned away used nothing. One that timed out used an unknown amount.
  if (fault && fault.kind !== 'timeout' && !usage) return;
  spend.turns += 1;
  spend.inputTokens += usage?.inputTokens ?? 0;
  spend.outputTokens += usage?.outputTokens ?? 0;
  if (usage?.costUsd === undefined) spend.unpricedTurns += 1;
  // Rounded to a billionth, so that ten turns of $0.10 reach a budget of $1.
  else spend.costUsd = Math.round((spend.costUsd + usage.costUsd) * 1e9) / 1e9;
}
