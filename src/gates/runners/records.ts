import { followLines } from '../../process/follow.ts';
import { NAME_SEPARATOR, type Report, type TestResult } from './runner.ts';

export interface ThrownError {
  name?: string;
  code?: string;
  message: string;
  stack?: string;
}

/** One line of the report that a hook inside a runner writes. */
interface HookRecord {
  /** What the process runs, for a report that breaks off. */
  subject?: string;
  file?: string;
  /** Empty for a failure of the whole file. */
  names?: string[];
  status?: TestResult['status'];
  /** Given when the runner knows it. Otherwise the error decides. */
  cause?: TestResult['cause'];
  error?: ThrownError;
  end?: boolean;
  /** Written when the process may be about to die. Any later record shows that it did not. */
  ifLast?: boolean;
}

export const endedEarly = (subject: string): string => `${subject} ended before all its tests had reported`;

export const readLines = (path: string, onLine: (line: string) => void): Promise<void> =>
  followLines(path, onLine).finish();

export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return undefined;
  }
}

/** A process that is ended can leave half a line, which gives an empty record. */
export async function readJsonLines<Value>(path: string): Promise<Partial<Value>[]> {
  const records: Partial<Value>[] = [];
  await readLines(path, (line) => records.push(parseJson<Value>(line) ?? {}));
  return records;
}

export async function readRecords(
  runner: string,
  path: string,
  isLoadError: (error: ThrownError, file: string) => boolean,
): Promise<Report> {
  const tests: TestResult[] = [];
  let subject = runner;
  let ended = false;
  const records = await readJsonLines<HookRecord>(path);
  for (const record of records.filter(({ ifLast }, at) => !ifLast || at === records.length - 1)) {
    const { file = '', names = [], status, error = { message: '' } } = record;
    subject = record.subject ?? subject;
    ended ||= record.end === true;
    if (!status) continue;
    const test: TestResult = { file, name: names.join(NAME_SEPARATOR) || file || runner, status };
    if (status === 'fail') {
      test.message = [error.name, error.message].filter(Boolean).join(': ');
      test.cause = record.cause ?? (isLoadError(error, file) ? 'load' : 'behaviour');
    }
    tests.push(test);
  }
  return { runner, tests, incomplete: ended ? undefined : endedEarly(subject) };
}
