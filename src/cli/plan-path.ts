import { isAbsolute, join, relative } from 'node:path';
import { Repository } from '../git/repository.ts';

/** A run knows its plan from the repository's root, and the user may be in another folder. */
export async function planFromHere(plan: string): Promise<string> {
  if (isAbsolute(plan)) return plan;
  const { root } = await Repository.open(process.cwd());
  return relative(process.cwd(), join(root, plan));
}
