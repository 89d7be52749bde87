import { existsSync } from 'node:fs';
import Database from 'libsql';

/** How long to outwait another process that is only looking at the lock. */
const PATIENCE_MS = 300;

const isBusy = (error: unknown): boolean => (error as { code?: string }).code === 'SQLITE_BUSY';

/** Takes a lock that the system itself frees when its holder dies. Returns the way to release it, or undefined. */
export function takeLock(path: string): (() => void) | undefined {
  const database = new Database(path);
  try {
    database.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}; BEGIN EXCLUSIVE`);
  } catch (error) {
    database.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
  return () => {
    database.exec('ROLLBACK');
    database.close();
  };
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const database = new Database(path);
  try {
    database.exec('SELECT count(*) FROM sqlite_master');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    database.close();
  }
}
