import type { Agent, Turn } from '../../model/agent.ts';
import { hasShell, isWriter } from '../../model/roles.ts';
import { findProgram } from '../../process/find-program.ts';
import { launch, lingerUnlessFaulted } from '../launch.ts';
import { isWithin } from '../../containment/paths.ts';
import { registryHosts } from '../registries.ts';
import { probe, UNSANDBOXED } from '../probe.ts';
import type { AgentHost, Program } from '../program.ts';
import { researchRights } from './research.ts';
import { readClaude } from './stream.ts';

// A resumed session forgets its tools and permission mode, so every turn passes all of these.
const EVERY_TURN = [
  ['-p', '--output-format', 'stream-json', '--verbose'],
  // The user's settings hold their provider and guards. The workspace's could hold hooks that a writer put there.
  ['--setting-sources', 'user', '--strict-mcp-config', '--disable-slash-commands'],
  // Keeps the workspace's path out of the system prompt, so that all conversations of a role share a cached prefix.
  ['--exclude-dynamic-system-prompt-sections'],
].flat();
const READER = ['--tools', 'Read,Glob,Grep', '--permission-mode', 'dontAsk'];
const SHELL = ['--allowedTools', 'Bash', '--disallowedTools', 'Bash(claude *),Bash(codex *),Bash(greenlit *)'];
const WRITER = ['--tools', 'Bash,Read,Edit,Write,Glob,Grep', '--permission-mode', 'acceptEdits', ...SHELL];
const VERIFIER = ['--tools', 'Bash,Read,Glob,Grep', '--permission-mode', 'dontAsk', ...SHELL];

const ENV = {
  // Set when greenlit itself was started from Claude Code, which then takes this process for a nested session.
  CLAUDECODE: undefined,
  // Enough for a dropped connection. Longer waits are the engine's.
  CLAUDE_CODE_MAX_RETRIES: '2',
  // Memory is kept by folder, and workspaces are pooled: a reviewer would read a writer's notes.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
};

export function claudeAgent(program: Program): Agent {
  let sandboxed: boolean | undefined;
  let registries: Promise<string[]> | undefined;
  return {
    remembers: true,
    async take(turn) {
      const shell = hasShell(turn.role);
      if (shell) sandboxed ??= await hasSandbox(program.host, turn);
      if (shell && !sandboxed) turn.log(UNSANDBOXED);
      const hosts =
        shell && sandboxed ? await (registries ??= registryHosts(program.host.root, process.env)) : undefined;
      return launch(program, turn, {
        args: [
          ...EVERY_TURN,
          ...rightsFor(turn, shell),
          `--settings=${JSON.stringify(settingsFor(program.host, turn, hosts))}`,
          `--json-schema=${JSON.stringify(turn.schema)}`,
          ...(turn.model ? [`--model=${turn.model}`] : []),
          ...(turn.memory ? [`--resume=${turn.memory.session}`] : []),
        ],
        // Its own limit of ten minutes a command is too short for a slow suite.
        env: { ...ENV, BASH_MAX_TIMEOUT_MS: String(turn.timeoutMs) },
        reader: (listener) => readClaude(turn.memory, listener),
        lingerMs: lingerUnlessFaulted,
      });
    },
  };
}

function rightsFor({ role, research }: Turn, shell: boolean): string[] {
  if (research) return researchRights(research);
  return isWriter(role) ? WRITER : shell ? VERIFIER : READER;
}

/** `hosts` are those that its sandbox lets it reach, when it has one. */
function settingsFor(host: AgentHost, turn: Turn, hosts: string[] | undefined): object {
  const { write, read, none } = host.containment.bounds(turn);
  // Here a denial outranks any allowance, so a folder above a writable one is left to the default, which is read-only.
  const denyWrite = read.filter((folder) => !write.some((path) => isWithin(path, folder)));
  // The sandbox covers only commands. The file tools go by these rules.
  const rules = (tool: string, paths: string[]): string[] =>
    paths.flatMap((path) => [`${tool}(/${path})`, `${tool}(/${path}/**)`]);
  const permissions = { deny: [...rules('Read', none), ...rules('Edit', [...denyWrite, ...none])] };
  if (!hosts) return { permissions };
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    network: { allowedDomains: hosts, allowLocalBinding: true },
    filesystem: { allowWrite: write, denyWrite, denyRead: none },
  };
  return { permissions, sandbox };
}

/** bubblewrap is tried and not just looked for: in most containers it is refused the namespaces that it needs. */
async function hasSandbox(host: Program['host'], turn: Turn): Promise<boolean> {
  if (process.platform !== 'linux') return process.platform === 'darwin';
  if (!findProgram('socat')) return false;
  const trial = 'bwrap --ro-bind / / --dev /dev --unshare-net --unshare-pid --as-pid-1 --proc /proc true'.split(' ');
  return (await probe(host, turn, trial)).ok;
}
