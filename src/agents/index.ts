import type { Agent } from '../model/agent.ts';
import type { AgentConfig } from '../model/config.ts';
import { claudeAgent } from './claude/agent.ts';
import { codexAgent } from './codex/agent.ts';
import { commandAgent } from './command/agent.ts';
import { type AgentHost, commandOf, type Program } from './program.ts';

export { assignmentFor, assignRoles } from './assign.ts';
export type { AgentHost } from './program.ts';

const ADAPTERS: Record<AgentConfig['type'], (program: Program) => Agent> = {
  claude: claudeAgent,
  codex: codexAgent,
  command: commandAgent,
};

export function createAgent(config: AgentConfig, host: AgentHost): Agent {
  const supervisor = host.containment.launcher(config.type === 'command' ? 'agent' : 'self-contained');
  const agent = ADAPTERS[config.type]({ command: commandOf(config, host.root), host: { ...host, supervisor } });
  return { ...agent, take: (turn) => host.containment.guard(turn, agent.take) };
}
