import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AgentHost, assignmentFor, createAgent } from '../agents/index.ts';
import type { Agent, Memory, TurnOutcome } from '../model/agent.ts';
import type { Config } from '../model/config.ts';
import { Pause } from '../model/errors.ts';
import { taskFolder } from '../model/paths.ts';
import { INTEGRATION } from '../model/plan.ts';
import type { Phase, Role } from '../model/roles.ts';
import { withLogFile } from '../process/log-file.ts';
import { paragraphs, type Prompt } from '../roles/prompt.ts';
import type { Ledger } from './context.ts';

export interface TurnRequest {
  /** A turn with this id is taken, and paid for, once. */
  id: string;
  task: string;
  role: Role;
  phase?: Phase;
  conversation: string;
  prompt: Prompt;
  /** Sent in place of the instruction to a conversation that has already had it. */
  followUp?: string | undefined;
  schema: Record<string, unknown>;
  workspace: string;
  env: Record<string, string>;
  signal: AbortSignal;
}

export type TurnResult = { report: unknown } | { failed: string };

export interface TurnsOptions {
  config: Config;
  host: AgentHost;
  ledger: Ledger;
  /** The run's folder. */
  folder: string;
  spentUsd(): number;
}

interface Conversation {
  session: string;
  agent: string;
  workspace: string;
  memory?: Memory;
}

const MAX_TRIES = 3;

/** Takes agents' turns, and keeps each outcome so that a resumed run finds it. */
export class Turns {
  readonly #options: TurnsOptions;
  readonly #agents = new Map<string, Agent>();

  constructor(options: TurnsOptions) {
    this.#options = options;
  }

  async take(request: TurnRequest): Promise<TurnResult> {
    const { ledger } = this.#options;
    for (let tries = 1; ; tries++) {
      const id = `${request.id}#${tries}`;
      const { fault, report } = ledger.recall<TurnOutcome>(id) ?? (await this.#call(request, id));
      if (!fault) return { report };
      if (tries === MAX_TRIES) return { failed: `The ${request.role} failed ${tries} times. ${fault.message}` };
    }
  }

  async #call(request: TurnRequest, id: string): Promise<TurnOutcome> {
    const { config, ledger, folder } = this.#options;
    const { task, role, phase, signal } = request;
    this.#keepBudget();
    const { agent: name, model } = assignmentFor(config, role);
    const agent = this.#agent(name);
    const { key, conversation } = this.#conversation(request, name);
    const { brief, instruction } = request.prompt;
    const prompt =
      conversation.memory && agent.remembers
        ? (request.followUp ?? instruction)
        : paragraphs(brief, instruction, request.followUp);

    const turn = this.#nextTurnName(task, phase ? `${role}-${phase}` : role);
    writeFileSync(join(folder, `${turn}.prompt.md`), prompt);
    ledger.note({ type: 'turn-started', task, turn, role, phase, agent: name, log: `${turn}.log` });
    const scratch = mkdtempSync(join(tmpdir(), 'greenlit-turn-'));
    const remember = (memory: Memory): void => ledger.remember(key, { ...conversation, memory });
    try {
      const outcome = await withLogFile(join(folder, `${turn}.log`), (log) =>
        agent.take({
          role,
          phase,
          model,
          prompt,
          scratch,
          signal,
          log,
          remember,
          task: task === INTEGRATION ? '' : task,
          conversation: conversation.session,
          memory: conversation.memory,
          schema: request.schema,
          workspace: request.workspace,
          env: request.env,
          timeoutMs: config.limits.agentTimeoutMs,
          idleTimeoutMs: config.limits.idleTimeoutMs,
        }),
      );
      const { usage, fault } = outcome;
      if (outcome.memory) remember(outcome.memory);
      ledger.remember(id, outcome, { type: 'turn-ended', task, turn, role, usage, fault });
      return outcome;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  #keepBudget(): void {
    const { budgetUsd } = this.#options.config.limits;
    const spent = this.#options.spentUsd();
    if (budgetUsd === undefined || spent < budgetUsd) return;
    throw new Pause(`The budget of $${budgetUsd} is spent ($${spent.toFixed(2)} so far). Raise it with --budget.`);
  }

  /** A conversation cannot move to another agent or folder, so there it begins again. */
  #conversation({ conversation, workspace }: TurnRequest, agent: string): { key: string; conversation: Conversation } {
    const key = `conversation/${conversation}`;
    const known = this.#options.ledger.recall<Conversation>(key);
    if (known?.agent === agent && known.workspace === workspace) return { key, conversation: known };
    const fresh = { session: randomUUID(), agent, workspace };
    this.#options.ledger.remember(key, fresh);
    return { key, conversation: fresh };
  }

  #agent(name: string): Agent {
    const { config, host } = this.#options;
    if (!this.#agents.has(name)) this.#agents.set(name, createAgent(config.agents[name]!, host));
    return this.#agents.get(name)!;
  }

  #nextTurnName(task: string, label: string): string {
    const folder = join(this.#options.folder, taskFolder(task));
    mkdirSync(folder, { recursive: true });
    const number = readdirSync(folder).filter((file) => file.endsWith('.prompt.md')).length + 1;
    return `${taskFolder(task)}/${String(number).padStart(2, '0')}-${label}`;
  }
}
