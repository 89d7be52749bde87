import { execFile } from 'node:child_process';
import type { AgentConfig, Config } from '../model/config.ts';
import { findProgram } from '../process/find-program.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import type { Rule } from './rules.ts';
import { seatbeltArguments } from './seatbelt.ts';

export interface Sandbox {
  /** Whether it can show one file or folder in another's place. */
  substitutes: boolean;
  wrap(command: string[], rules: Rule[]): string[];
}

export interface Survey {
  sandbox?: Sandbox;
  /** Whether everything that can write is in some sandbox. */
  complete: boolean;
  /** What is in use, or what to install. */
  notices: string[];
}

/** The kinds of agent that a run's writers and readers are. */
export type Cast = Record<'writers' | 'readers', AgentConfig['type'][]>;

const SYSTEMS = {
  linux: { name: 'bubblewrap', program: 'bwrap', args: bubblewrapArguments, substitutes: true },
  darwin: { name: 'Seatbelt', program: '/usr/bin/sandbox-exec', args: seatbeltArguments, substitutes: false },
};
const TRIAL_TIMEOUT_MS = 30_000;
const WATCHED = 'Changes to your repository are reported, not prevented.';
const UNCONFINED = `Tests and agents run with your own rights. ${WATCHED}`;

/** The sandbox is tried and not just looked for: most containers refuse it the namespaces that it needs. */
export async function surveySandbox({ enabled }: Config['sandbox'], cast: Cast): Promise<Survey> {
  const none = (...notices: string[]): Survey => ({ complete: false, notices });
  if (!enabled) return none(`The sandbox for tests and command agents is off in greenlit.yaml. ${WATCHED}`);
  if (process.platform !== 'linux' && process.platform !== 'darwin') return none(`No sandbox. ${UNCONFINED}`);

  const { name, program, args, substitutes } = SYSTEMS[process.platform];
  const linux = process.platform === 'linux';
  const needsSocat = linux && cast.writers.includes('claude') && !findProgram('socat');
  const blind = (when: string): string[] =>
    linux && cast.readers.includes('codex')
      ? [`${when} Codex reviewer can run no command, so it sees only its prompt. Give the reviews to another agent.`]
      : [];
  const path = findProgram(program);
  if (!path) {
    const install = `No sandbox: install ${name}${needsSocat ? ' and socat' : ''}. ${UNCONFINED}`;
    return none(install, ...blind('Where user namespaces are denied, as in most containers, a'));
  }
  const sandbox: Sandbox = { substitutes, wrap: (command, rules) => [path, ...args(rules), ...command] };
  const refusal = await refusalOf(sandbox);
  if (refusal) {
    const remedy = linux ? ' Allow it user namespaces.' : '';
    return none(`No sandbox: ${name} does not work here (${refusal}).${remedy} ${UNCONFINED}`, ...blind('Here a'));
  }
  const socat = `Claude Code has no sandbox: install socat. Its commands run with your own rights. ${WATCHED}`;
  return { sandbox, complete: !needsSocat, notices: [`Sandbox: ${name}.`, ...(needsSocat ? [socat] : [])] };
}

function refusalOf(sandbox: Sandbox): Promise<string | undefined> {
  const [program = '', ...args] = sandbox.wrap(['/bin/sh', '-c', ':'], [{ path: '/nonexistent', access: 'none' }]);
  return new Promise((resolve) => {
    execFile(program, args, { timeout: TRIAL_TIMEOUT_MS }, (error, _stdout, stderr) =>
      resolve(error ? stderr.trim().split('\n')[0] || 'it gave no reason' : undefined),
    );
  });
}
