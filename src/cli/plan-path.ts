import { isAbsolute, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { Repository } from '../git/repository.ts';

/** A run knows its plan from the repository's root, and the user may be in another folder. */
export async function planFromHere(plan: string): Promise<string> {
  if (isAbsolute(plan)) return plan;
  const { root } = await Repository.open(process.cwd());
  return relative(process.cwd(), join(root, plan));
}

/** The plan's text, when `-` asks for it to be read from stdin. */
export const pipedPlan = async (path: string | undefined): Promise<string | undefined> =>
  path === '-' ? text(process.stdin) : undefined;
