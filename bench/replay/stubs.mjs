import { extname } from 'node:path';

const javascript = {
  declaration: /^export (?:async )?(?:function|const) (?<name>\w+)/gm,
  stub: (_, name) => `export function ${name}() {\n  throw new Error('not implemented');\n}`,
};

const LANGUAGES = {
  '.js': javascript,
  '.mjs': javascript,
  '.ts': javascript,
  '.py': {
    declaration: /^def (?<name>\w+)/gm,
    stub: (_, name) => `def ${name}(*args, **kwargs):\n    raise NotImplementedError`,
  },
  '.go': {
    declaration: /^func (?<receiver>\(.*?\) )?(?<name>\w+).*\{$/gm,
    stub: (signature) => `${signature}\n\tpanic("not implemented")\n}`,
    opening: /^package .*/m,
  },
  '.rs': {
    declaration: /^(?:pub )?fn (?<name>\w+)[^{;]*\{/gm,
    stub: (signature) => `${signature}\n    unimplemented!()\n}`,
  },
};

/** `text` with an empty stand-in for each top-level function that the change adds to the file. */
export function withStubs({ path, before = '', after = '' }, text) {
  const language = LANGUAGES[extname(path)];
  if (!language) return text;
  const functionsIn = (source) =>
    new Map([...source.matchAll(language.declaration)].map((found) => [Object.values(found.groups).join(), found]));
  const old = functionsIn(before);
  const stubs = [...functionsIn(after)]
    .filter(([key]) => !old.has(key))
    .map(([, found]) => language.stub(found[0], found.groups.name));
  if (stubs.length === 0) return text;
  const opening = text ?? (language.opening ? after.match(language.opening)[0] : '');
  return `${[opening, ...stubs].join('\n\n')}\n`;
}
