const TRAILER = /^[ \t]*Greenlit-(Task|Plan|Evidence): *(.*)$/gm;

/** What a commit says that it carries out. Anyone can write these, so they prove nothing. */
export interface Claim {
  tasks: string[];
  /** The path of the plan that a lane was cut from. */
  plan?: string | undefined;
}

export const withTrailers = (message: string, { tasks, plan }: Claim): string =>
  `${message}\n\nGreenlit-Task: ${tasks.join(', ')}\n${plan === undefined ? '' : `Greenlit-Plan: ${plan}\n`}`;

export const withoutTrailers = (message: string): string => message.replace(TRAILER, '').trim();

/** A squash indents the messages that it joins, and claims all that they do. */
export function readClaim(message: string): Claim {
  const values = (key: string): string[] =>
    [...message.matchAll(TRAILER)].flatMap(([, name, value]) => (name === key ? [value!.trim()] : []));
  return { tasks: [...new Set(values('Task').flatMap((ids) => ids.split(', ')))], plan: values('Plan').at(-1) };
}
