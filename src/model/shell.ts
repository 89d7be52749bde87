const quote = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Words that are safe to paste into a POSIX shell. */
export const shellWords = (...words: string[]): string => words.map(quote).join(' ');
