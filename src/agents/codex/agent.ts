import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent, AgentFault, Turn } from '../../model/agent.ts';
import { hasShell } from '../../model/roles.ts';
import { launch, lingerUnlessFaulted } from '../launch.ts';
import { probe, UNSANDBOXED } from '../probe.ts';
import type { Program } from '../program.ts';
import { parseObject } from '../reader.ts';
import { researchServers } from './research.ts';
import { overrides, quoted, rights } from './rights.ts';
import { readCodex } from './stream.ts';
import { strictSchema } from './strict-schema.ts';

interface Machine {
  sandboxed: boolean;
  mcpServers: string[];
}

const EXEC = ['exec', '--json', '--skip-git-repo-check'];
// Codex refuses a key that it does not know, so each one here costs some older releases. Keep to those that matter.
const SETTINGS = [
  'approval_policy="never"',
  // `features.multi_agent=false` leaves the tools for starting agents in place.
  'agents.enabled=false',
  'web_search="disabled"',
  'skills.include_instructions=false',
  // A login shell would replace the PATH that the workspace's tools are on.
  'allow_login_shell=false',
  ...['apps', 'plugins', 'memories', 'goals', 'image_generation'].map((name) => `features.${name}=false`),
];
const BLIND = 'This machine has no working sandbox, so Codex runs no command for this role and sees only the prompt.';

/** An untrusted project's own configuration, hooks, rules and AGENTS.md are not loaded. */
const isolated = (turn: Turn): string[] =>
  overrides([...SETTINGS, `projects={${quoted(turn.workspace)}={trust_level="untrusted"}}`]);

export function codexAgent(program: Program): Agent {
  let machine: Machine | undefined;
  return {
    remembers: true,
    async take(turn) {
      const found = machine ?? (await survey(program, turn));
      if ('kind' in found) return { fault: found };
      machine = found;
      if (!found.sandboxed) turn.log(hasShell(turn.role) ? UNSANDBOXED : BLIND);
      const schemaFile = join(turn.scratch, 'schema.json');
      writeFileSync(schemaFile, JSON.stringify(strictSchema(turn.schema)));
      const serversOff = found.mcpServers.map((name) => `${quoted(name)}={enabled=false}`);
      const servers = [...serversOff, ...(turn.research ? researchServers(turn.research) : [])];
      return launch(program, turn, {
        // A resumed thread goes back to its first folder and forgets its sandbox unless both are given again.
        args: [
          ...EXEC,
          `--cd=${turn.workspace}`,
          `--output-schema=${schemaFile}`,
          ...isolated(turn),
          ...overrides([`mcp_servers={${servers.join(',')}}`]),
          ...rights(turn, found.sandboxed, program.host.containment.bounds(turn)),
          ...(turn.model ? [`--model=${turn.model}`] : []),
          ...(turn.memory ? ['resume', String(turn.memory.thread)] : []),
          '-',
        ],
        reader: (listener) => readCodex(turn.memory, listener),
        lingerMs: lingerUnlessFaulted,
        conversationLost: /no rollout found/,
      });
    },
  };
}

/** Codex has no switch for all MCP servers, so each of the user's is turned off by name. */
async function survey({ command, host }: Program, turn: Turn): Promise<Machine | AgentFault> {
  const [servers, trial] = await Promise.all([
    probe(host, turn, [...command, 'mcp', 'list', '--json', ...isolated(turn)]),
    probe(host, turn, [...command, 'sandbox', ...isolated(turn), '--', 'true']),
  ]);
  const list = parseObject(`{"servers":${servers.stdout}}`)?.servers;
  if (!Array.isArray(list)) {
    const message = `Codex could not list its MCP servers. If it refuses a setting, update it.\n${servers.stderr}`;
    return { kind: 'crash', message: message.trim() };
  }
  // A trial that fails for any other reason leaves the sandbox on.
  const sandboxed = trial.ok || !/bwrap|bubblewrap/.test(trial.stderr);
  return { sandboxed, mcpServers: list.map((server: { name: string }) => server.name) };
}
