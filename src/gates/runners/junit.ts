import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import { SaxesParser } from 'saxes';
import { failureFrom } from './foreign-failure.ts';
import { NAME_SEPARATOR, type Report, type TestResult } from './runner.ts';

const MAX_MESSAGE_CHARS = 2000;

/** Most reports name a class and no file: `com.acme.CalcTest$Inner` is in a file ending `com/acme/CalcTest.*`. */
function classLocator(paths: readonly string[]): (className: string) => string {
  const byStem = new Map<string, string[]>();
  for (const path of paths) {
    const { name } = posix.parse(path);
    if (!byStem.get(name)?.push(path)) byStem.set(name, [path]);
  }
  return (className) => {
    if (byStem.get(posix.parse(className).name)?.includes(className)) return className;
    const parts = className.replace(/\$.*/, '').split(/[./\\]/);
    for (; parts.length > 0; parts.pop()) {
      const found = byStem.get(parts.at(-1)!)?.find((path) => `/${path}`.includes(`/${parts.join('/')}.`));
      if (found) return found;
    }
    return '';
  };
}

export async function readJUnit(path: string, paths: readonly string[]): Promise<Report> {
  const tests: TestResult[] = [];
  const locate = classLocator(paths);
  const suites: Record<string, string>[] = [];
  let test: TestResult | undefined;
  let failure: string | undefined;
  const parser = new SaxesParser();
  parser.on('opentag', ({ name: tag, attributes }) => {
    if (tag === 'testsuite') suites.push(attributes);
    if (tag === 'testcase') {
      const { name = '', classname = suites.at(-1)?.name ?? '', file = suites.at(-1)?.file } = attributes;
      const names = classname && classname !== name ? [classname, name] : [name];
      test = { file: file ?? locate(classname), name: names.join(NAME_SEPARATOR), status: 'pass' };
      if (/^(notrun|skipped|disabled)$/.test(attributes.status ?? '')) test.status = 'skip';
    }
    if (test?.status === 'pass' && tag === 'skipped') test.status = 'skip';
    if (tag === 'failure' || tag === 'error') failure = [attributes.type, attributes.message, ''].join('\n');
  });
  for (const event of ['text', 'cdata'] as const) {
    parser.on(event, (text) => {
      if (failure !== undefined) failure = (failure + text).slice(0, MAX_MESSAGE_CHARS);
    });
  }
  parser.on('closetag', ({ name: tag }) => {
    if (tag === 'testsuite') suites.pop();
    if (test && failure !== undefined) Object.assign(test, failureFrom(test.name, failure));
    failure = undefined;
    if (tag !== 'testcase' || !test) return;
    tests.push(test);
    test = undefined;
  });
  try {
    for await (const chunk of createReadStream(path, 'utf8')) parser.write(chunk);
    parser.close();
    return { runner: 'JUnit', tests };
  } catch (error) {
    return { runner: 'JUnit', tests, incomplete: `${path} is not a whole JUnit report: ${(error as Error).message}` };
  }
}
