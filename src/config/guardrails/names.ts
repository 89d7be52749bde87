const EXTENSION =
  /\.(?:[cm]?[jt]sx?|json[c5l]?|ya?ml|toml|ini|cfg|conf|mdx?|txt|lock|sum|mod|py|go|rs|rb|java|kt|cs|cpp|[ch]|php|sh|swift|sql|prisma|proto|s?css|html|vue|svelte|xml|csv|tf|gradle|pem|snap|sqlite)$/;
const BARE_NAME = /^(?:[A-Z]\w+file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|node_modules)$/;
/** These end as a file's name does. */
const CODE = /^(?:res|response|req|request|console|process)\./;

/** Whether this can only be a file, a folder or a glob. */
export const isPath = (name: string): boolean =>
  /^[^\s()<>:=|$~"'@]+$/.test(name) &&
  !CODE.test(name) &&
  /[\w]/.test(name) &&
  (/[/\\]|^[.*]/.test(name) || EXTENSION.test(name) || BARE_NAME.test(name));

const NAME = /`([^`]+)`|(?<!\S)["“'‘]([^"”'’]+)["”'’](?!\w)|[^\s,;:()`]+(?:\(\))?/g;

/** The text with each name replaced by `§0`, `§1` and so on, so that a sentence's form can be matched. */
export function withNamesMarked(text: string): { form: string; names: string[] } {
  const names: string[] = [];
  const mark = (name: string): string => `§${names.push(name.trim()) - 1}`;
  const form = text.replaceAll('§', '').replace(NAME, (word, code?: string, quoted?: string) => {
    if (code ?? quoted) return mark((code ?? quoted)!);
    const bare = word.replace(/[.!]+$/, '');
    // Without backticks, "and/or" and "Node.js" are words.
    const plainlyPath = isPath(bare) && (/\/$|\*|^\.|\/.*\./.test(bare) || !/\/|^[A-Z][a-z]+\.js$/.test(bare));
    return plainlyPath || /^console\.\w+|\w\(\)$/.test(bare) ? mark(bare) + word.slice(bare.length) : word;
  });
  return { form, names };
}
