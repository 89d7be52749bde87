import picomatch from 'picomatch';
import { type DatabaseConfig, namesDatabase } from '../model/database.ts';
import type { Task } from '../model/plan.ts';

const MIGRATIONS = ['**/{migrations,migrate,alembic,seeds,seeders}/**', '**/*.{sql,prisma}', '**/db/seed{,s}.*'];
/** Prose, tests, and SQL that is read and never applied. */
const NEVER_APPLIED =
  /\.mdx?$|(^|\/)(tests?|__tests__|spec|fixtures|docs?|queries|verification)\/|\.(test|spec)\.\w+$|(^|\/)(verif\w*\.sql|\.gitkeep|__init__\.py)$/i;
const STATEMENT =
  /\b(?:(?:CREATE|ALTER|DROP|TRUNCATE) TABLE|CREATE (?:UNIQUE )?INDEX|INSERT INTO|DELETE FROM|UPDATE \S+\s+SET)\b/;
const STORE = String.raw`(?:database|db|sqlite|postgres(?:ql)?|mysql|mariadb)`;
const WORDS = new RegExp(
  [
    String.raw`\b(?:${STORE}|data|schema|sql) migrations?\b`,
    String.raw`\b(?:add|write|create|run)s? an? (?:new )?migration\b(?! (?:guide|note|doc|path|plan))`,
    String.raw`\bback-?fill`,
    String.raw`\b(?:fix|correct|update|delete|remove|insert|import|load|seed|add|drop|rename|change|set)\b[^.\n]{0,80}\b(?:in|into|to|from) the (?:\w+ )?${STORE}\b(?! (?:module|layer|client|driver|config|class|file))`,
  ].join('|'),
  'i',
);

/** Whether the apply command has this file as one of its words. */
export const commandNames = (config: DatabaseConfig | undefined, path: string): boolean =>
  (config?.apply ?? '').split(/[\s"'<;&|=]+/).some((word) => word.replace(/^\.\//, '') === path);

/** Tells the files whose change gives the apply command something to do. */
export function migrationMatcher(config: DatabaseConfig | undefined): (path: string) => boolean {
  const matches = picomatch(config?.migrations ?? MIGRATIONS, { dot: true });
  return (path) =>
    commandNames(config, path) || (matches(path) && (config?.migrations !== undefined || !NEVER_APPLIED.test(path)));
}

/** Why each task that touches a database is thought to, by its id. */
export function databaseTags(tasks: Task[], config: DatabaseConfig | undefined): Record<string, string> {
  const isMigration = migrationMatcher(config);
  const reason = ({ id, title, text, files }: Task): string | undefined => {
    if (config && Object.hasOwn(config.tasks, id)) return config.tasks[id] ? 'set in greenlit.yaml' : undefined;
    const file = files.find(({ path, action }) => action !== 'read' && isMigration(path.replace(/\/$/, '/x')));
    if (file) return `it writes ${file.path}`;
    const wording = `${title}\n${text}`;
    const words = (STATEMENT.exec(wording) ?? WORDS.exec(wording))?.[0];
    return words && `it says "${words.replace(/\s+/g, ' ')}"`;
  };
  return Object.fromEntries(tasks.map((task) => [task.id, reason(task)]).filter(([, why]) => why));
}

export function tagNotices(tasks: Task[], config: DatabaseConfig | undefined): string[] {
  const unknown = Object.keys(config?.tasks ?? {}).filter((id) => !tasks.some((task) => task.id === id));
  const unchecked = !namesDatabase(config) && Object.keys(databaseTags(tasks, config)).length > 0;
  return [
    ...unknown.map((id) => `database.tasks names task ${id}, which the plan does not have.`),
    ...(unchecked ? ['greenlit.yaml names no database, so no change is applied to one and no data is checked.'] : []),
  ];
}
