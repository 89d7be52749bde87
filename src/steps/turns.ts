import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type AgentHost, assignmentFor, createAgent } from '../agents/index.ts';
import type { Agent, TurnOutcome } from '../model/agent.ts';
import type { Assignment, Config } from '../model/config.ts';
import { Pause } from '../model/errors.ts';
import { taskFolder } from '../model/paths.ts';
import { INTEGRATION, PLANNER } from '../model/plan.ts';
import type { ResearchPolicy } from '../model/research.ts';
import type { Phase, Role } from '../model/roles.ts';
import type { Spend } from '../model/status.ts';
import { digest } from '../process/digest.ts';
import { withLogFile } from '../process/log-file.ts';
import { paragraphs, type Prompt } from '../roles/prompt.ts';
import { type Mask, maskStrings } from '../secrets/mask.ts';
import { blindSpot, keepBudget } from './budget.ts';
import type { Ledger } from './context.ts';
import { type Conversation, joinConversation } from './conversations.ts';
import { isRefusal, Provider } from './provider.ts';

export interface TurnRequest {
  /** A turn with this id is taken, and paid for, once. */
  id: string;
  task: string;
  role: Role;
  phase?: Phase;
  /** In place of the role's own agent or model. */
  assignment?: Partial<Assignment> | undefined;
  research?: ResearchPolicy | undefined;
  conversation: string;
  prompt: Prompt;
  /** Sent in place of the instruction to a conversation that has already had it. */
  followUp?: string | undefined;
  schema: Record<string, unknown>;
  workspace: string;
  env: Record<string, string>;
  signal: AbortSignal;
  /** Makes it a turn that the run can do without: one try, over by this time, that waits for no provider. */
  deadline?: number | undefined;
}

export type TurnResult = { report: unknown; calls?: string[] | undefined } | { failed: string };

export interface TurnsOptions {
  config: Config;
  host: AgentHost;
  ledger: Ledger;
  mask: Mask;
  /** The run's folder. */
  folder: string;
  /** The run's running total. */
  spend: Spend;
}

/** Tries at one turn that may end in a time-out, a crash or a full context. */
const MAX_TRIES = 3;
const CUT_SHORT =
  'An earlier try at this turn was cut short. Whatever it wrote is still in the folder: look at it, keep what is sound, and finish.';

/** Takes agents' turns, and keeps each outcome so that a resumed run finds it. */
export class Turns {
  readonly #options: TurnsOptions;
  readonly #agents = new Map<string, { agent: Agent; provider: Provider }>();
  readonly #announced = new Set<string>();

  constructor(options: TurnsOptions) {
    this.#options = options;
  }

  /** A fault is never a report. The provider's cost nothing but time, and the turn's own are bounded. */
  async take(request: TurnRequest): Promise<TurnResult> {
    if (request.deadline !== undefined) return this.#takeOnce(request);
    for (let nth = 1, failures = 0; ; nth++) {
      const id = `${request.id}#${nth}`;
      const { fault, report, calls } = this.#options.ledger.recall<TurnOutcome>(id) ?? (await this.#try(request, id));
      if (!fault) return { report, calls };
      if (isRefusal(fault)) continue;
      failures += 1;
      if (failures === MAX_TRIES)
        return { failed: `The ${request.role} did not finish in ${failures} tries. ${fault.message}` };
    }
  }

  async #takeOnce(request: TurnRequest): Promise<TurnResult> {
    const { config, ledger, mask } = this.#options;
    const id = `${request.id}#1`;
    try {
      const { fault, report } = ledger.recall<TurnOutcome>(id) ?? (await this.#try(request, id));
      if (!fault) return { report };
      const late = `It gave no report within limits.crossTimeout (${config.limits.crossTimeoutMs / 1000}s).`;
      return { failed: fault.kind === 'timeout' ? late : `${fault.kind.replace('_', ' ')}: ${fault.message}` };
    } catch (error) {
      if (error instanceof Pause || request.signal.aborted) throw error;
      return { failed: mask((error as Error).message) };
    }
  }

  async #try(request: TurnRequest, id: string): Promise<TurnOutcome> {
    const { config, ledger, folder, mask, spend } = this.#options;
    const { task, role, phase, workspace, signal, deadline } = request;
    const { agent: name, model } = assignmentFor(config, role, request.assignment);
    const { agent, provider } = this.#agent(name);
    keepBudget(config.limits, spend);
    if (deadline === undefined) await provider.ready(signal);
    keepBudget(config.limits, spend);
    signal.throwIfAborted();

    const conversation = joinConversation(ledger, request.conversation, { id, agent: name, workspace });
    const prompt = mask(promptFor(request, conversation, agent));
    const turn = this.#nextTurnName(task, phase ? `${role}-${phase}` : role);
    writeFileSync(join(folder, `${turn}.prompt.md`), prompt);
    ledger.note({ type: 'turn-started', task, turn, role, phase, agent: name, log: `${turn}.log` });
    const scratch = join(folder, 'turns', digest([id, name]));
    mkdirSync(scratch, { recursive: true });

    const timeLeft = deadline && Math.max(1, deadline - Date.now());
    const { memory, ...said } = await withLogFile(join(folder, `${turn}.log`), mask, (log) =>
      agent.take({
        role,
        task: task === INTEGRATION || task === PLANNER ? '' : task,
        phase,
        conversation: conversation.session,
        memory: conversation.memory,
        remember: conversation.remember,
        model,
        research: request.research,
        prompt,
        schema: request.schema,
        workspace,
        scratch,
        env: request.env,
        timeoutMs: timeLeft ?? config.limits.agentTimeoutMs,
        idleTimeoutMs: timeLeft ?? config.limits.idleTimeoutMs,
        signal,
        log,
      }),
    );
    const outcome = { ...maskStrings(said, mask), memory };
    const { usage, fault } = outcome;
    ledger.remember(id, outcome, { type: 'turn-ended', task, turn, role, usage, fault });
    rmSync(scratch, { recursive: true, force: true });

    if (fault && isRefusal(fault) && deadline === undefined) provider.refused(fault);
    if (!fault) {
      provider.served();
      this.#announceOnce(blindSpot(config.limits, name, usage));
    }
    return outcome;
  }

  #agent(name: string): { agent: Agent; provider: Provider } {
    const { config, host, ledger } = this.#options;
    if (!this.#agents.has(name)) {
      const provider = new Provider(name, config.limits.providerWaitMs, (message) =>
        ledger.note({ type: 'notice', message }),
      );
      this.#agents.set(name, { agent: createAgent(config.agents[name]!, host), provider });
    }
    return this.#agents.get(name)!;
  }

  #announceOnce(message: string | undefined): void {
    if (message === undefined || this.#announced.has(message)) return;
    this.#announced.add(message);
    this.#options.ledger.note({ type: 'notice', message });
  }

  #nextTurnName(task: string, label: string): string {
    const folder = join(this.#options.folder, taskFolder(task));
    mkdirSync(folder, { recursive: true });
    const number = readdirSync(folder).filter((file) => file.endsWith('.prompt.md')).length + 1;
    return `${taskFolder(task)}/${String(number).padStart(2, '0')}-${label}`;
  }
}

function promptFor({ prompt, followUp, phase }: TurnRequest, conversation: Conversation, agent: Agent): string {
  const knowsBrief = agent.remembers && conversation.briefed && conversation.memory !== undefined;
  const parts = knowsBrief ? [followUp ?? prompt.instruction] : [prompt.brief, prompt.instruction, followUp];
  return paragraphs(...parts, phase !== undefined && phase !== 'evidence' && conversation.cutShort && CUT_SHORT);
}
