import type { TaskFile } from '../../model/plan.ts';
import type { ProseLine } from '../markdown/document.ts';
import { BARE_NAMES, cleanPath, readFiles } from './files.ts';
import { withoutLinks } from './labelled.ts';

/** With no folder before it, only these tell a file from a symbol such as `config.load`. */
const EXTENSION =
  /[\w\])*]\.(?:[cm]?[jt]sx?|jsonc?|mdx?|ya?ml|toml|pyi?|go|rs|rb|java|kts?|swift|cs|csproj|sln|cc|[ch]pp|[ch]|php|sh|ps1|sql|s?css|html|vue|svelte|astro|txt|xml|ini|cfg|proto|graphql|prisma|tf|exs?|dart|lua|gradle|mod)$/;
const DOTFILE = /^\.(?:\w+(?:ignore|rc|config|attributes)|env)(?:\.\w+)?$/;
const PRODUCT = /^(?:node|next|nuxt|vue|react|express|nest|three|chart|d3|fuse|alpine|ember|angular|solid)\.js$/i;
const NOT_RELATIVE = /^(?:[/~@$-]|\.\.|\w+:\/|www\.|[\w.-]+\.(?:com|org|io|net|dev)\/)|[=<>|"'{}]/;
const TOKEN = /`([^`]+)`|[\w.@~/\\*$:#()[\]{}<>=+\p{Script=Latin}-]+/gu;
const ONLY_LOOKS =
  /^\W*(?:run|verify|confirm|check|review|validate|read|inspect)\b(?!.*\b(?:add|create|update|fix|write|remove)\b)/i;
const LOOKS_AT =
  /\b(?:see|per|like|follow(?:s|ing)?|based on|according to|mirror(?:s|ing)?|similar to|imports?|(?:described|defined|shown|pattern) in)\W*$/i;
const CREATES = /^\W*(?:create|scaffold|generate|new)\b/i;

/** The files of the `Files:` blocks, or with none of those the paths that the prose names. */
export function readNamedFiles(prose: ProseLine[]): TaskFile[] {
  const listed = readFiles(prose);
  if (listed.length > 0) return listed;
  const files = new Map<string, TaskFile>();
  for (const file of prose.flatMap(({ text }) => filesInLine(withoutLinks(text)))) {
    if ((files.get(file.path)?.action ?? 'read') === 'read') files.set(file.path, file);
  }
  return [...files.values()];
}

function filesInLine(text: string): TaskFile[] {
  const files: TaskFile[] = [];
  const onlyLooks = ONLY_LOOKS.test(text);
  for (const { 0: token, 1: quoted, index } of text.matchAll(TOKEN)) {
    if (token.length > 200 || !/[./\\]|file/.test(token)) continue;
    const written = quoted ?? unwrapped(token);
    const path = cleanPath(written);
    if (NOT_RELATIVE.test(written) || !isPath(path, quoted !== undefined)) continue;
    const before = text.slice(Math.max(0, index - 20), index);
    const isNew = /\b(?:create|new file)\W*$/i.test(before) || (files.length === 0 && CREATES.test(text));
    files.push({ path, action: onlyLooks || LOOKS_AT.test(before) ? 'read' : isNew ? 'create' : 'write' });
  }
  return files;
}

function unwrapped(token: string): string {
  return token.replace(/^(?:[(:]|\*\*(?!\/)|_(?!\w+\.))+/, '').replace(/(?:[).:_]|(?<!\/)\*\*){1,5}$/, '');
}

function isPath(path: string, quoted: boolean): boolean {
  if (/\s|\(\)/.test(path) || PRODUCT.test(path)) return false;
  if (EXTENSION.test(path) || DOTFILE.test(path) || BARE_NAMES.test(path)) return true;
  return (
    /\/.*\.[a-z][a-z\d]{0,7}$|[a-z\d]\/$/.test(path) ||
    (quoted && /^(?:src|lib|apps?|tests?|docs|packages)\//.test(path))
  );
}
