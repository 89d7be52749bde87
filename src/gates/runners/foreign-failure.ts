import type { TestResult } from './runner.ts';

const LOAD =
  /\b(ReferenceError|NameError|ImportError|ModuleNotFoundError|LoadError|NoClassDefFoundError|ClassNotFoundException|NoSuchMethodError)\b|Cannot find (module|package)|Unresolved compilation|collection failure/;
const SETUP = /"(before|after) (all|each)" hook|failed on (setup|teardown)|\b(initializationError|classMethod)\b/;

/** JUnit and TAP do not say why a test failed, so the words of its name and failure decide. */
export function failureFrom(name: string, message: string): Pick<TestResult, 'status' | 'message' | 'cause'> {
  const text = `${name}\n${message}`;
  return { status: 'fail', message, cause: SETUP.test(text) ? 'setup' : LOAD.test(message) ? 'load' : 'behaviour' };
}
