import { posix } from 'node:path';
import type { Vertex } from './graph.ts';
import { isProsePath, isTestPath, showsItsCode } from './kinds.ts';

/** Something that a task makes. `key` is the same however a later task spells it. */
export interface Name {
  key: string;
  reason: string;
  /** A file that existed before, whose change is written out: the symbols in it say more exactly who needs it. */
  weak?: boolean;
}

const DEFINITIONS = [
  /\b(?:function\*?|class|interface|enum|struct|trait|record|def|fn|func(?: \([^()\n]*\))?|fun) +([A-Za-z_]\w+)(?= *(?:[({<:]|extends|implements|$))/gm,
  /^[ \t]*(?:export (?:const|let|type)|pub(?:\(\w+\))?(?: const| static| type| mod)?|type|(?:CREATE TABLE|.*ADD COLUMN)(?: IF NOT EXISTS)?) +(\w+)/gm,
  /^(?:const )?([A-Z][A-Z\d]*_\w+)(?=(?::[^=\n]+)? *=)/gm,
  /^[ \t]*(?:public|internal) [\w<>,.?[\] ]* (\w+)(?= *[({])/gm,
];
/** Members and fields. Plain words here are too common to mean anything. */
const MEMBER =
  /^[ \t]+(?:(?:async|static|readonly|get) )*(\w+)(?:\([^()\n]*\)(?:: [^=\n]+)? \{|\??: [\w<>[\]| ']+;| +[\w.*[\]]+ +`\w+:)/gm;
const INTRODUCED =
  /(?:\b(?:add|create|define|export|introduce|implement|expose|new|write)s?|\bproduces:\**) (?:(?!after|before|(?:to|in|on|of|for|from|with) )[\w-]+ ){0,3}`([^`\n]+)`/gi;
const SCRIPT = /^[ \t]*"([\w:-]+)": "|^([\w-]+):|`([\w:-]+)` (?:script|target)|(?:script|target) `([\w:-]+)`/gm;
const SCRIPT_RUN = /\b(?:(?:npm|pnpm|yarn|bun) run|pnpm|yarn|make|just) ([\w:-]+)/g;
const GO_IMPORT = /^[ \t]*(?:import )?(?:\w+ )?"[\w./-]+\/(\w+)"$/gm;
const CODE = /^[ \t]*(`{3,}|~{3,})[^]*?^[ \t]*\1|`[^`\n]+`/gm;
const WORD = /[A-Za-z_]\w*(?:-\w+)*/g;
const PATH =
  /(?<![\w./@-])[\w.@-]*(?:\/[\w.@-]+)+|(?<![\w./@-])[\w-]+(?:\.[\w-]+)*\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|md|json|ya?ml|toml|sh|sql|css|html)\b|(?<=^[ \t]*(?:from|import|use) )[\w.:]+/gm;
const COMPOUND = /[a-z\d][A-Z]|[A-Za-z\d][_-][A-Za-z]|[A-Z]{2}[a-z]{2}/;
const NAMED_BY_FOLDER = /^(?:index|mod|__init__|main|lib|skill|page|route)$/i;
const COMMON = new Set(
  'main new init run test tests setup get set default string error type data name value result config src lib app the and for from use self this async const struct enum props state options'.split(
    ' ',
  ),
);

const keyOf = (word: string): string => word.replace(/[._-]/g, '').toLowerCase();

/** What other files call this one. A test has the name of the file that it tests. */
function stemOf(path: string): string {
  const [name = '', folder] = path.split('/').filter(Boolean).toReversed();
  const stem = name.replace(/(?<=.)\.\w{1,4}$/, '').replace(/^test_|[._](?:test|spec|d)$|(?<=[a-z])Tests?$/, '');
  return NAMED_BY_FOLDER.test(stem) && folder ? folder : stem;
}

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.findLast(Boolean)!);

const definedIn = (text: string): string[] => DEFINITIONS.flatMap((pattern) => captured(text, pattern));

/** The files, symbols and scripts that a task makes or changes. */
export function namesMadeBy(vertex: Vertex): Name[] {
  const { title, body, files, prose } = vertex;
  const names: Name[] = [];
  for (const { path, action } of files.filter((file) => file.action !== 'read')) {
    const reason = `names ${posix.basename(path)}, which that task ${action === 'create' ? 'creates' : 'writes'}`;
    const stem = stemOf(path);
    const keys = [`path ${path}`];
    if (!isTestPath(path)) {
      keys.push(`file ${keyOf(stem)}`);
      if (action !== 'modify' || COMPOUND.test(stem)) keys.push(keyOf(stem));
      if (path.endsWith('.go')) keys.push(`package ${path.split('/').at(-2)}`);
    }
    const weak = action === 'modify' && showsItsCode(vertex) && !isProsePath(path);
    names.push(...keys.map((key) => ({ key, reason, weak })));
    if (/(?:package\.json|makefile|justfile)$/i.test(path)) {
      names.push(
        ...captured(body, SCRIPT).map((name) => ({
          key: `script ${name}`,
          reason: `runs ${name}, which that task adds`,
        })),
      );
    }
  }
  const offered = prose.filter(({ text }) => /^\W*(?:produces|exports|provides)\b/i.test(text)).map(({ text }) => text);
  const described = [title, ...offered, ...captured(body, MEMBER)].join(' ').match(WORD) ?? [];
  const introduced = captured(`${title}\n${body}`, INTRODUCED).flatMap(
    (code) => /(?:^|[.:])(\w+)(?:\(.*|: .*)?$/.exec(code)?.[1] ?? [],
  );
  const symbols = [
    ...definedIn(body),
    ...introduced.filter((word) => !files.some(({ path }) => path.endsWith(`.${word}`))),
    ...captured(title, /(\w+)\(|(?<!\S)`?\/(\w+)/g),
    ...described.filter((word) => COMPOUND.test(word) && !word.includes('-')),
  ];
  names.push(...symbols.map((symbol) => ({ key: keyOf(symbol), reason: `uses ${symbol} from that task` })));
  return names.filter(({ key }) => key.length > 2 && !COMMON.has(key));
}

/** The keys of all that a task may be speaking of, the most exact first. */
export function namesUsedBy(vertex: Vertex): Set<string> {
  const text = `${vertex.title}\n${vertex.body}`;
  const paths = [...vertex.files.map(({ path }) => path), ...(text.match(PATH) ?? [])];
  const modules = paths.flatMap((path) => (path.includes('/') ? [path] : [path, ...path.split(/\.|::/)]));
  // With no code to go by, a plain word in a sentence may be a name too, unless it is the verb that starts it.
  const loose = !showsItsCode(vertex) && !vertex.parallel;
  const plain = loose ? text.replace(/^[^A-Za-z`\n]*[A-Z][a-z]+ /gm, '') : (text.match(CODE) ?? []).join(' ');
  // Tasks often each define a test helper or a shell variable of the same name.
  const own = new Set(definedIn(vertex.body));
  const words = [...(text.match(WORD) ?? []).filter((word) => COMPOUND.test(word)), ...(plain.match(WORD) ?? [])];
  return new Set([
    ...paths.map((path) => `path ${path}`),
    ...captured(text, SCRIPT_RUN).map((name) => `script ${name}`),
    ...captured(text, GO_IMPORT).map((name) => `package ${name}`),
    ...[...new Set(words)].filter((word) => !own.has(word)).map(keyOf),
    ...modules.map((path) => `file ${keyOf(stemOf(path))}`),
  ]);
}
