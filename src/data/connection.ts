import { resolve } from 'node:path';
import type { DatabaseConfig } from '../model/database.ts';

export type EngineName = 'sqlite' | 'postgres' | 'mysql';

export interface Connection {
  engine: EngineName;
  /** The URL, or a SQLite file's absolute path. */
  address: string;
  /** As the user wrote it, but with a SQLite path made absolute, since commands run in another folder. */
  written: string;
  host: string;
  port: string;
  user: string;
  password: string;
  database: string;
  options: URLSearchParams;
}

/** The database cannot be used until a person acts. The message never holds the connection. */
export class Unreachable extends Error {}

const SCHEMES: Record<string, EngineName> = {
  postgres: 'postgres',
  postgresql: 'postgres',
  mysql: 'mysql',
  mariadb: 'mysql',
};
const SQLITE = /^(sqlite3?:(?:\/{2,3})?|file:(?:\/\/)?)?([^?]*)(.*)$/s;

export const connectionText = ({ connection, variable }: DatabaseConfig): string =>
  connection?.() ?? process.env[variable ?? '']?.trim() ?? '';

export function readConnection(config: DatabaseConfig, root: string): Connection {
  const text = connectionText(config);
  const source = config.variable ?? 'database.connection';
  if (text === '') throw new Unreachable(`The environment variable ${source} is not set.`);
  const scheme = /^(?!sqlite|file:)([a-z]+)[\w+:]*:\/\//i.exec(text)?.[1];
  if (scheme === undefined && !/password=/i.test(text)) {
    const [, prefix = '', path = '', rest] = SQLITE.exec(text)!;
    const address = resolve(root, path);
    const none = { host: '', port: '', user: '', password: '', options: new URLSearchParams() };
    return { ...none, engine: 'sqlite', address, database: address, written: prefix + address + rest };
  }
  const engine = SCHEMES[scheme?.toLowerCase() ?? ''];
  if (!engine) throw new Unreachable(`${source} must be a SQLite file's path, or a postgres:// or mysql:// URL.`);
  try {
    const url = new URL(text.replace(/^[^/]*/, `${engine}:`));
    const part = (name: string, value: string): string => url.searchParams.get(name) ?? decodeURIComponent(value);
    return {
      engine,
      address: url.href,
      written: text,
      host: part('host', url.hostname.replace(/^\[|\]$/g, '')) || 'localhost',
      port: part('port', url.port) || (engine === 'mysql' ? '3306' : '5432'),
      user: part('user', url.username),
      password: part('password', url.password),
      database: decodeURIComponent(url.pathname.slice(1)),
      options: url.searchParams,
    };
  } catch {
    throw new Unreachable(
      `${source} is not a valid URL. Write characters such as # and / in a password as %23 and %2F.`,
    );
  }
}

/** The named variable, and any other that holds the same connection. Agents and tests get none of them. */
export function connectionVariables(config: DatabaseConfig | undefined): string[] {
  const text = config ? connectionText(config) : '';
  return text === '' ? [] : Object.keys(process.env).filter((name) => process.env[name]?.trim() === text);
}

/** A URL is masked in all that a run writes down. A file's path is no secret. */
export const connectionSecrets = (config: DatabaseConfig | undefined): string[] =>
  config && connectionText(config).includes('://') ? [connectionText(config)] : [];
