import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Containment } from '../containment/index.ts';
import type { AgentConfig } from '../model/config.ts';
import { findProgram } from '../process/find-program.ts';
import type { Launcher } from '../process/supervisor.ts';

export interface AgentHost {
  containment: Containment;
  /** The user's checkout. */
  root: string;
}

/** An agent's program with its leading arguments, ready to start in any folder. */
export interface Program {
  command: string[];
  host: AgentHost & { supervisor: Launcher };
}

export const programName = (config: AgentConfig): string => config.command?.[0] ?? config.type;

/** A word that names a file in the checkout becomes that file's full path: a writer can edit the workspace's copy. */
export function commandOf(config: AgentConfig, root: string): string[] {
  const name = programName(config);
  const pinned = (word: string): string => (isFile(resolve(root, word)) ? resolve(root, word) : word);
  // The value of `--option=file` is as much a path as a word of its own.
  const args = (config.command?.slice(1) ?? []).map((word) => word.replace(/(?<=^--[\w-]+=).+|^[^-].*/s, pinned));
  return [findProgram(name, root) ?? name, ...args];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
