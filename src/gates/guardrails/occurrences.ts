const HASH_COMMENTS = /\.(?:py|rb|sh|bash|zsh|ya?ml|toml|pl|r|exs?|tf)$|(?:^|\/)\w+file$/i;
const STRINGS = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60(?:[^\x60\\]|\\[^])*\x60`;
const SLASHED = new RegExp(String.raw`${STRINGS}|\/\/.*|\/\*[^]*?\*\/|<!--[^]*?-->`, 'g');
const HASHED = new RegExp(String.raw`${STRINGS}|(?<!\S)#.*`, 'g');
/** A name, a call or a macro. Anything else, such as `@ts-ignore` or `SELECT *`, may well stand in a comment or a string. */
const CODE = /^\.?(?![A-Z]+$|noqa|nolint|nosec|localhost)[\w$]+(?:(?:\.|::)[\w$]+)*(?:\.\*)?!?(?:\(.*)?$|^as any$/;
/** As methods these are something else: `model.eval()`, `pattern.exec()`. */
const GLOBAL = /^(?:eval|exec|print|open|input|compile|fetch|alert|confirm|prompt|require|exit|var|any)\b/;
const IMPORTS = /\b(?:from|import|require)\s*\(?\s*$/;

/** The lines on which a file uses the pattern. Code that is only mentioned, in a comment or a string, is not used. */
export function occurrences(pattern: string, path: string, text: string): number[] {
  if (pattern === 'any' && !/\.(?:[cm]?tsx?|vue|svelte)$/.test(path)) return [];
  const searched = CODE.test(pattern) ? withoutMentions(path, text) : text;
  const expression = expressionFor(pattern);
  return searched.split('\n').flatMap((line, at) => [...line.matchAll(expression)].map(() => at + 1));
}

function withoutMentions(path: string, text: string): string {
  return text.replace(HASH_COMMENTS.test(path) ? HASHED : SLASHED, (found, at: number) => {
    if (IMPORTS.test(text.slice(Math.max(0, at - 12), at)) && /^["']/.test(found)) return found;
    return found.replace(found.startsWith('`') ? /(\$\{[^}]*\})|[^\n]/g : /()[^\n]/g, (_, code) => code || ' ');
  });
}

function expressionFor(pattern: string): RegExp {
  const name = pattern.replace(/\((?:\.\.\.|…)?\)$/, '(').replace(/(?<=\.)\*$/, '');
  const body = name
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/\s+/g, '\\s+')
    .replace(/\\\($/, '\\s*\\(');
  const before = GLOBAL.test(name) ? '(?<![\\w$.])' : /^\w/.test(name) ? '(?<![\\w$])' : '';
  // In a stylesheet, `var(--x)` is no declaration.
  const after = /^(?:var|any)$/.test(name) ? '(?![\\w$(])' : /\w$/.test(name) ? '(?![\\w$])' : '';
  return new RegExp(before + body + after, 'g');
}
