import type { Spec } from '../../model/proof.ts';

/** How a report names a criterion. */
interface Named {
  id?: string | undefined;
  text?: string | undefined;
}

const NUMBER = /^\W*AC[ -]?0*(\d+)\b\**[\s:.)\]–—-]*/i;

export const withoutNumber = (text: string): string => text.replace(NUMBER, '');

/** Signs stay, since `a < b` and `a > b` are different criteria. */
const wording = (text: string): string => withoutNumber(text).toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');

function idOf({ id, text = '' }: Named): string | undefined {
  const number = (id === undefined ? NUMBER.exec(text) : (NUMBER.exec(id) ?? /^(\d+)$/.exec(id)))?.[1];
  return number === undefined ? id : `AC${number}`;
}

/**
 * The id of the spec's criterion that each entry speaks of: by its id, else by its text, else by its place where
 * the lists are of one length and nothing says that the order differs. Several entries may speak of one criterion.
 */
export function matchCriteria(criteria: Spec['criteria'], entries: Named[]): (string | undefined)[] {
  const ids = entries.map((entry) => {
    const id = idOf(entry);
    const [match, rival] = criteria.filter((criterion) =>
      id === undefined ? wording(criterion.text) === wording(entry.text ?? '') : criterion.id === id,
    );
    return rival ? undefined : match?.id;
  });
  const inOrder =
    entries.length === criteria.length &&
    ids.every((id, at) => (id === undefined ? idOf(entries[at]!) === undefined : id === criteria[at]!.id));
  return inOrder ? criteria.map(({ id }) => id) : ids;
}
