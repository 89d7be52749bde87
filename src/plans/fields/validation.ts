import type { Document } from '../markdown/document.ts';

const HEADING = /^\W*validation commands?\W*$/i;
const SHELL = /^(?:|sh|bash|zsh|shell|console)$/i;
/** `npm test`, alone, after a label or before a remark. */
const LISTED = /^(?:[^`]{0,40}:\**\s*)?`([^`]+)`/;

/** The commands that are listed or fenced under a "Validation Commands" heading. */
export function readValidation({ headings, items, literals }: Document): string[] | undefined {
  const heading = headings.find(({ text }) => HEADING.test(text));
  if (!heading) return undefined;
  const end = headings.find(
    ({ line, depth, text }) => line > heading.line && (depth <= heading.depth || /^\w+ \d/.test(text)),
  );
  const within = (line: number): boolean => line > heading.line && line < (end?.line ?? Infinity);
  const listed = items
    .filter(({ first }) => within(first.line))
    .map(({ first, words }) => ({ line: first.line, commands: LISTED.exec(words)?.slice(1) ?? [] }));
  const fenced = literals
    .filter(({ line, language }) => within(line) && language !== undefined && SHELL.test(language))
    .map(({ line, text }) => ({ line, commands: commandsOf(text) }));
  return [...listed, ...fenced].toSorted((a, b) => a.line - b.line).flatMap(({ commands }) => commands);
}

function commandsOf(script: string): string[] {
  const lines = script
    .replaceAll('\\\n', '')
    .split('\n')
    .map((line) => line.trim().replace(/^\$ /, ''));
  const commands = lines.filter((line) => line !== '' && !line.startsWith('#'));
  // A line that changes the shell, or opens a block, means nothing without those after it.
  const isScript = commands.some((line) =>
    /^(?:(?:cd|export|source|set|if|for|while)\s|\w+=\S*$)(?!.*&&)|<</.test(line),
  );
  return isScript ? [['set -e', ...commands].join('\n')] : commands;
}
