import { posix } from 'node:path';
import { stepWords } from '../fields/steps.ts';
import type { Vertex } from './graph.ts';

const TEST_PATH =
  /(?:^|\/)(?:tests?|__tests__|spec|e2e|testdata)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_[^/]*$|[a-z]Tests?\.\w+$/;
const DOC_PATH =
  /(?:^|\/)(?:docs?\/.*\.(?:mdx?|rst|txt|adoc)$|(?:readme|changelog|contributing|claude|agents)(?:[._-][\w-]+)?(?:\.(?:mdx?|rst|txt))?$)/i;
const MANIFEST =
  /(?:^|\/)(?:package\.json|go\.mod|Cargo\.toml|pyproject\.toml|requirements\.txt|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|tsconfig\.json|[^/]+\.csproj)$/;
const ENTRY_POINT = /(?:^|\/)(?:main|app|cli|server)\.\w+$/i;
const SHARED_TYPES = /(?:^|[/._-])(?:types|interfaces|schema|models|constants|errors)\.\w+$|\.(?:proto|prisma|sql)$/;

const SETS_UP =
  /\b(?:scaffold\w*|bootstrap|skeleton|boilerplate|foundation|set ?up|initiali[sz]e|dependenc(?:y|ies)|install|(?:project|directory|folder|package) (?:structure|layout))\b|初始化|セットアップ/i;
const DEFINES_TYPES =
  /\b(?:types|interfaces?|schemas?|data models?|migrations?|base class|shared|type definitions?)\b|型定義/i;
const DOCUMENTS = /^document\b|\b(?:docs|documentation|readme|changelog)\b|文档|ドキュメント|dokumentation/i;
const CLOSES = /\b(?:integration|end-to-end|e2e|final|remaining)\b|集成|統合/i;
const JOINS = /\b(?:wire[sd]?|wiring|integrate|register|hook up|assemble|compose|barrel|entry ?point)\b/i;
const ADDS = /^(?:create|write|add|implement|build)\b(?!.*\b(?:move|extract)\b)/i;
const CLEARS = /^(?:remove|delete|drop|retire|rename|deprecate)\b|\bclean ?up\b|^(?:删除|移除)|削除/i;
const WRITES_TESTS =
  /^(?:(?:write|add|create) )?(?:(?!and |with |to |for |in )[\w/-]+ ){0,3}(?:tests?|specs)(?: cases| suite)?(?:$|\s*[(:—–]| (?:for|of|in|that|verifying|covering|to|first)\b)/i;
const ABOUT_TESTS = /\b(?:tests?|specs?|red)\b|测试|テスト/i;
const ALSO_BUILDS = /\b(?:and|then) (?:implement|make|fix|add the)\b|^(?:implement|run|fix|make|verify|update)\b/i;

export const isTestPath = (path: string): boolean => TEST_PATH.test(path);

export const isProsePath = (path: string): boolean => /\.(?:mdx?|rst|txt)$/.test(path);

export const writtenPaths = ({ files }: Vertex): string[] =>
  files.filter(({ action }) => action !== 'read').map(({ path }) => path);

/** The files that it writes, without its tests. */
export const sourceFiles = ({ files }: Vertex): Vertex['files'] =>
  files.filter(({ path, action }) => action !== 'read' && action !== 'test' && !isTestPath(path));

/** A checklist item's title is all of its text, and only the start of that says what kind of task it is. */
const headline = ({ title }: Vertex): string =>
  stepWords(title)
    .split(/\. | [—–] /)[0]!
    .replace(/(?<!\S)\S*[/.]\w\S*/g, '');

export function writesOnlyTests(vertex: Vertex): boolean {
  if (vertex.verifiesOnly || ALSO_BUILDS.test(headline(vertex))) return false;
  const onlyTestFiles = writtenPaths(vertex).length > 0 && sourceFiles(vertex).length === 0;
  // A fixture or a harness lies among the tests too.
  const byFiles = onlyTestFiles && (vertex.form === 'heading' || ABOUT_TESTS.test(headline(vertex)));
  // A list item's files are those that it mentions, which may be what it tests.
  const listsSource = vertex.form === 'heading' && sourceFiles(vertex).length > 0;
  return byFiles || (!listsSource && WRITES_TESTS.test(headline(vertex)));
}

export function writesOnlyDocs(vertex: Vertex): boolean {
  const paths = sourceFiles(vertex).map(({ path }) => path);
  if (paths.length > 0 && paths.every((path) => DOC_PATH.test(path))) return true;
  return !vertex.verifiesOnly && paths.every(isProsePath) && DOCUMENTS.test(headline(vertex));
}

/** Why all that follows waits for this task, if it does. */
export function whyFirst(vertex: Vertex): string | undefined {
  if (vertex.verifiesOnly) return undefined;
  const creates = (kind: RegExp): boolean =>
    vertex.files.some(({ path, action }) => action === 'create' && kind.test(path));
  if (SETS_UP.test(headline(vertex)) || creates(MANIFEST)) return 'set-up comes before what follows';
  const extendsAFile = showsItsCode(vertex) && sourceFiles(vertex).every(({ action }) => action === 'modify');
  if ((DEFINES_TYPES.test(headline(vertex)) && !extendsAFile) || creates(SHARED_TYPES))
    return 'shared types come before what follows';
  return undefined;
}

/** Why this task waits for all before it, if it does. */
export function whyLast(vertex: Vertex): string | undefined {
  const title = headline(vertex);
  if (vertex.verifiesOnly) return 'verifies the work before it';
  if (vertex.manual) return 'is for you to do after the work before it';
  if (writesOnlyDocs(vertex)) return 'documents the work before it';
  if (CLOSES.test(title) || (JOINS.test(title) && !showsItsCode(vertex))) return 'brings the work before it together';
  if (CLEARS.test(title)) return 'clears away what the work before it replaces';
  return undefined;
}

/** A task that is written out as code shows what it uses, so what it does not name, it does not need. */
export const showsItsCode = ({ body }: Vertex): boolean =>
  /^[ \t]*(?:`{3,}|~{3,})(?!(?:sh|bash|zsh|shell|console|text)\b)\w/m.test(body);

/** So does one that lists what it takes from other code. */
export const isSpeltOut = (vertex: Vertex): boolean =>
  showsItsCode(vertex) || vertex.prose.some(({ text }) => /^\W*(?:consumes|interfaces)\W*:/i.test(text));

/** A task that only adds files, in one folder, is one of a kind with its neighbours that do the same there. */
export function familyOf(vertex: Vertex): string | undefined {
  const sources = sourceFiles(vertex);
  const isNew = (action: string): boolean =>
    (action === 'create' && vertex.form === 'heading') ||
    ((action === 'create' || action === 'write') && ADDS.test(headline(vertex)));
  if (sources.some(({ path, action }) => !isNew(action) || ENTRY_POINT.test(path))) return undefined;
  // `skills/review/SKILL.md` and `src/cart/index.ts` are named by their folder.
  const homes = new Set(
    sources.map(({ path }) => posix.dirname(path.replace(/\/(?:index|mod|__init__|SKILL)\.\w+$/, ''))),
  );
  return homes.size === 1 ? [...homes][0] : undefined;
}
