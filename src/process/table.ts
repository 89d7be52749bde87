import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';

/** One process and no other: the system reuses a pid, but never with the same start. */
export interface Identity {
  pid: number;
  start: string;
}

export interface ProcessRow extends Identity {
  /** Comparable only with other rows of this boot. */
  startedAt: number;
  parent: number;
  /** Its process group where the system does not tell its session. */
  session: number;
  /** Its environment and the names of its stdout and stderr, as far as they can be read. */
  inheritance(): string;
}

/** Empty for a process that has just gone, or is another user's. */
function peek(read: (path: string, encoding: 'utf8') => string, path: string): string {
  try {
    return read(path, 'utf8');
  } catch {
    return '';
  }
}

let boot: string | undefined;

function procRow(pid: number): ProcessRow[] {
  const stat = peek(readFileSync, `/proc/${pid}/stat`);
  // The fields after the name, which may itself hold spaces and brackets. See proc_pid_stat(5).
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, session, threads, ticks] = [0, 1, 3, 17, 19].map((at) => fields[at]);
  const dead = (state === 'Z' || state === 'X') && Number(threads) <= 1;
  if (!stat || dead) return [];
  boot ??= peek(readFileSync, '/proc/sys/kernel/random/boot_id').trim();
  const inheritance = (): string =>
    [
      peek(readFileSync, `/proc/${pid}/environ`),
      ...[1, 2].map((fd) => peek(readlinkSync, `/proc/${pid}/fd/${fd}`)),
    ].join();
  const start = `${boot}/${ticks}`;
  return [{ pid, start, startedAt: Number(ticks), parent: Number(parent), session: Number(session), inheritance }];
}

/** For systems with no /proc. */
export async function psRows(pid?: number): Promise<ProcessRow[]> {
  const withEnvironment = process.platform === 'darwin' ? '-E' : 'e';
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
  const args = [...(pid === undefined ? ['-A'] : ['-p', String(pid)]), '-ww', withEnvironment, ...columns];
  const env = { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = await promisify(execFile)('ps', args, { env, maxBuffer: Infinity }).catch((error) => {
    if (error.code !== 1 || pid === undefined) throw error;
    return { stdout: '' };
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24}) (.*)$/gm)].map((match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    session: Number(match[3]),
    start: match[4]!,
    startedAt: Date.parse(`${match[4]} UTC`),
    inheritance: () => match[5]!,
  }));
}

/** Every live process. A zombie has ended, however long its parent takes to notice. */
export async function processTable(): Promise<ProcessRow[]> {
  if (process.platform !== 'linux') return psRows();
  return readdirSync('/proc').flatMap((name) => (/^\d/.test(name) ? procRow(Number(name)) : []));
}

export async function identify(pid: number): Promise<ProcessRow | undefined> {
  return (process.platform === 'linux' ? procRow(pid) : await psRows(pid))[0];
}

let own: ProcessRow | undefined;

export const ownProcess = async (): Promise<ProcessRow> => (own ??= (await identify(process.pid))!);

export const isAlive = async ({ pid, start }: Identity): Promise<boolean> => (await identify(pid))?.start === start;

export const formatIdentity = ({ pid, start }: Identity): string => `${pid} ${start}\n`;

/** Half a line, as a crash or a full disk leaves it, names nobody. */
export const parseIdentities = (text: string): Identity[] =>
  [...text.matchAll(/^(\d+) (.+)\n/gm)].map(([, pid, start]) => ({ pid: Number(pid), start: start! }));

/** A process that has ended in the meantime, or that belongs to another user, is left as it is. */
export function signalProcess({ pid }: Identity, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}
