import type { Task } from '../../model/plan.ts';
import type { Check } from './checks.ts';

const COMMON = new Set(
  'a an and by for in of on or the to with data database table test check value verification expected category'.split(
    ' ',
  ),
);

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}[\p{L}\d]*/gu) ?? []).map((word) => word.replace(/(?<=...)s$/, ''));

/**
 * The checks that are another task's business: their category is named by another task, and not by this one.
 * A task names a category by using a word of its headings that not every category has.
 */
export function othersChecks(checks: Check[], task: Task | undefined, tasks: Task[]): Check[] {
  const titles = [...new Set(checks.map(({ category }) => category.join(' ')))];
  const words = titles.map((title) => new Set(wordsOf(title)));
  const telling = words.map((own) =>
    [...own].filter((word) => !COMMON.has(word) && !words.every((each) => each.has(word))),
  );
  const namedBy = ({ title, text }: Task): string[] => {
    const said = new Set(wordsOf(`${title} ${text}`));
    return titles.filter((_, at) => telling[at]!.some((word) => said.has(word)));
  };
  const own = task ? namedBy(task) : [];
  const others = new Set(tasks.filter((each) => each !== task).flatMap(namedBy));
  return checks.filter(({ category }) => others.has(category.join(' ')) && !own.includes(category.join(' ')));
}
