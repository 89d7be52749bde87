import { posix } from 'node:path';
import type { ReadText } from '../../config/checkout.ts';
import { type Section, sectionsOf, sqlFilesIn } from './sections.ts';

/** VERIFICATION.md, and the SQL files that go with it by their path from the root. */
export interface Verification {
  text: string;
  files: Record<string, string>;
}

/** Where a category's queries are looked for when it names none. */
export const defaultFile = ({ title }: Section): string =>
  `verification/${(title.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join('-')}.sql`;

export async function withSqlFiles(read: ReadText, text: string): Promise<Verification> {
  const paths = [...sqlFilesIn(text), ...sectionsOf(text).map(defaultFile)];
  const files: Verification['files'] = {};
  for (const path of paths.filter((each) => !/^(\.\.)?\//.test(posix.normalize(each)))) {
    const sql = await read(path).catch(() => undefined);
    if (sql !== undefined) files[path] = sql;
  }
  return { text, files };
}
