/** The `database` key of the config. With neither `connection` nor `variable`, no database is named. */
export interface DatabaseConfig {
  /** A function, so that it is left out wherever the config is written down. */
  connection?: (() => string) | undefined;
  /** The environment variable that holds the connection. */
  variable?: string | undefined;
  apply?: string | undefined;
  backup?: string | undefined;
  restore?: string | undefined;
  /** Globs of the files that `apply` carries out. */
  migrations?: string[] | undefined;
  /** By task id, in place of what the rules make of the task. */
  tasks: Record<string, boolean>;
  queryTimeoutMs: number;
}

export const namesDatabase = (config: DatabaseConfig | undefined): config is DatabaseConfig =>
  (config?.connection ?? config?.variable) !== undefined;

export const NO_DATABASE = 'It touches a database, and greenlit.yaml names none, so nothing was applied or checked.';
