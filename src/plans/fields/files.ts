import { posix } from 'node:path';
import type { TaskFile } from '../../model/plan.ts';
import type { ProseLine } from '../markdown/document.ts';
import { findFields, withoutLinks } from './labelled.ts';

type Action = TaskFile['action'];

const VERBS: [Action, string][] = [
  ['create', 'created?|new|add'],
  ['modify', 'modify|modified|edit|updated?|changed?|rewrite|replace|rename|move'],
  ['delete', 'deleted?|removed?'],
  ['test', 'tests?'],
  ['read', 'read|reference|check|verify|review|inspect'],
];
const ANY_VERB = VERBS.map(([, words]) => words).join('|');
const LEADING_VERB = new RegExp(
  String.raw`^[*_]*(${ANY_VERB})(?:[^:\x60\n]{0,40}:(?![\d\\])[*_]*|[*_]*(?=\s|$))\s*`,
  'i',
);
const NEXT_VERB = new RegExp(String.raw`[;,.]\s+(?=[*_]*(?:${ANY_VERB})[*_]*(?::|\s+\x60))`, 'i');
const FILES_LABEL = new RegExp(
  `^(?:(?:${ANY_VERB}|affected|key) )?files?(?: (?:to )?(?:${ANY_VERB}|touch(?:ed)?|affected)(?:(?:/| or | and )\\w+)?)?$`,
  'i',
);
const LINE_RANGE = /(?::~?L?\d|#L\d|::).*$/;
const PATH_LIKE = /^(?!.*(?:[=<>]|\(\))).*(?:\/|\.(?:[a-z][a-z\d_]*|[A-Z]+)$)/;
export const BARE_NAMES = /^(?:\w*[A-Z][a-z]+file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS)$/;

/** The files of a task's `Files:` blocks. */
export function readFiles(prose: ProseLine[]): TaskFile[] {
  const files = new Map<string, TaskFile>();
  for (const field of findFields(prose, FILES_LABEL, new RegExp(`^(?:${ANY_VERB})$`, 'i'))) {
    // An entry that names no action takes that of the item which it is nested under, or of the label.
    const actions = [/\/| or | and /.test(field.label) ? undefined : actionOf(field.label)];
    for (const { text, depth } of field.entries) {
      actions.length = depth + 1;
      for (const clause of withoutLinks(text).split(NEXT_VERB)) {
        const [lead = '', verb = ''] = LEADING_VERB.exec(clause) ?? [];
        const action = actionOf(verb) ?? actions.findLast(Boolean);
        actions[depth + 1] = action;
        for (const path of pathsIn(clause.slice(lead.length), lead.includes(':'))) {
          if ((files.get(path)?.action ?? 'read') === 'read') files.set(path, { path, action: action ?? 'write' });
        }
      }
    }
  }
  return [...files.values()];
}

const VERB_PATTERNS = VERBS.map(([action, words]) => [action, new RegExp(`\\b(?:${words})\\b`, 'i')] as const);

function actionOf(words: string): Action | undefined {
  return VERB_PATTERNS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Paths come first in an entry. In the prose after them, `config.load` is more likely a symbol than a file. */
function pathsIn(entry: string, labelled: boolean): string[] {
  if (/^\W*(?:none|n\/a|no files?)(?![\w/]|\.\w)/i.test(entry)) return [];
  const paths: string[] = [];
  let inProse = false;
  for (const [token, quoted] of entry.matchAll(/`([^`]+)`|\((?:[^()]|\([^()]*\))*\)(?!\/)|[^\s,;`]+/g)) {
    if (quoted === undefined && /^(?:\(.*\)|and|or|to|[&+→|*]+|->|[\d-]+)$/s.test(token)) continue;
    const path = cleanPath(quoted ?? unquoted(token));
    const first = quoted !== undefined && paths.length === 0;
    // A name such as `gradlew` is known for a file only by its place, straight after "Modify:".
    const placed = labelled && first && !inProse && !/\s/.test(path);
    const plausible = PATH_LIKE.test(path) || BARE_NAMES.test(path);
    const allowed = !inProse || (first && path.includes('/'));
    if (placed || (allowed && plausible)) paths.push(path);
    else inProse = true;
  }
  return paths;
}

function unquoted(token: string): string {
  return token
    .replace(/^\*\*([^*/].*)\*\*/, '$1')
    .replace(/\\_(?=_|\\_)|(?<=_)\\_/g, '_')
    .replace(/^["'“]|["'”]?[.:]?$/g, '');
}

export function cleanPath(written: string): string {
  return posix.normalize(written.trim().replaceAll('\\', '/').replace(LINE_RANGE, '').normalize());
}
