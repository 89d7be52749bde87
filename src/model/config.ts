import type { DatabaseConfig } from './database.ts';
import type { ProfileName } from './profiles.ts';
import type { Strictness } from './reports.ts';
import type { McpServer } from './research.ts';
import type { Role } from './roles.ts';

export interface AgentConfig {
  type: 'claude' | 'codex' | 'command';
  /** The program and its leading arguments. Required for `command`; the others default to their own name. */
  command?: string[];
  model?: string;
}

export interface Assignment {
  agent: string;
  model?: string;
}

export interface Limits {
  rounds: number;
  agentTimeoutMs: number;
  idleTimeoutMs: number;
  testTimeoutMs: number;
  /** One cross-model review, with any turns that ask again. */
  crossTimeoutMs: number;
  /** The longest that turns wait for a provider's limit to lift before the run pauses. */
  providerWaitMs: number;
  budgetUsd?: number;
  budgetTokens?: number;
}

/** `greenlit.yaml` with its defaults filled in. */
export interface Config {
  /** `claude` and `codex` are always present. */
  agents: Record<string, AgentConfig>;
  /** A role that is absent takes `default`; with no `default`, the installed agent. `cross-reviewer` never does. */
  roles: Partial<Record<Role | 'default', Assignment | 'none'>>;
  profile: ProfileName;
  /** The path of the user's own cohesion contract. */
  contract?: string;
  strictness: Strictness;
  /** More commands that must pass, by the name of their gate. */
  gates: Record<string, string>;
  /** More reviewers, each with its duty already read from the file that the user named. */
  reviewers: Record<string, { prompt: string } & Partial<Assignment>>;
  test?: string;
  /** `none` turns a detected command off. */
  build?: string;
  typecheck?: string;
  lint?: string;
  /** A glob of the JUnit or TAP files that the test command writes. */
  report?: string;
  /** Tests that fail at the start may go on failing. */
  acceptFailures: boolean;
  /** Suites at once. By default, one for each core. */
  testJobs?: number;
  setup?: string;
  /** A shell command for when a run ends or needs a person. */
  notify?: string;
  /** Globs of ignored files that each workspace gets from the user's checkout. */
  copy: string[];
  /** Text added to a role's prompt, already read from the file that the user named. */
  prompts: Partial<Record<Role, string>>;
  /** `writable` holds paths as the user wrote them. */
  sandbox: { enabled: boolean; writable: string[] };
  database?: DatabaseConfig | undefined;
  /** What a researcher may use, beside what MCP_POLICY.md allows. */
  research?: { sources: string[]; tools: string[]; servers: Record<string, McpServer> };
  jobs: number;
  limits: Limits;
}

export const hasAgent = ({ roles }: Config, role: Role): boolean => (roles[role] ?? roles.default) !== 'none';
