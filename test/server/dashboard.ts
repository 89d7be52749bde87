import { expect } from 'vitest';
import { PATIENTLY } from '../support/command.ts';

/** The address that a started command prints. */
export async function addressOf({ output }) {
  const found = () => /Dashboard: (\S+)\n/.exec(output.stdout + output.stderr)?.[1];
  await expect.poll(found, PATIENTLY).toBeDefined();
  return new URL(found());
}
