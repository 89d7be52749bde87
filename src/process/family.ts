import { setTimeout as sleep } from 'node:timers/promises';

/** Every descendant inherits this variable, whichever process group it moves to. */
export const FAMILY_VARIABLE = 'GREENLIT_PROCESS';

const GRACE_MS = 2000;

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Asks first, because Claude Code ends its own children only on SIGTERM. */
export async function endFamily({ group }: { family: string; group: number }): Promise<void> {
  if (!signalGroup(group, 'SIGTERM')) return;
  for (const end = Date.now() + GRACE_MS; Date.now() < end && signalGroup(group, 0);) await sleep(20);
  signalGroup(group, 'SIGKILL');
}
