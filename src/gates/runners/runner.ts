export interface TestResult {
  /** Relative to the workspace, with forward slashes. Empty when the runner does not say. */
  file: string;
  /** Suites and test, joined with ' > '. Two tests of one name give two results. */
  name: string;
  status: 'pass' | 'fail' | 'skip';
  message?: string;
  /**
   * Why it failed. `behaviour`: an assertion, or an error from the code under test. `load`: an import, syntax or
   * compile error, or a name that does not exist. `setup`: a hook or fixture.
   */
  cause?: 'behaviour' | 'load' | 'setup';
}

/** What one runner process reported. Paths may still be absolute, and messages long. */
export interface Report {
  runner: string;
  tests: TestResult[];
  incomplete?: string;
}

export interface Checkout {
  workspace: string;
  paths: readonly string[];
}

/** How to get results out of one kind of test runner, wherever in the test command it is started. */
export interface Runner {
  /** Its hooks write `reports/<id>.<anything>` in the hooks folder, one file for each process. */
  id: string;
  /** Whether a project with this file may use the runner. Without it, any project may. */
  usedBy?(path: string): boolean;
  /** CommonJS that runs first in each Node process, with the names that preload.ts gives it. */
  preload?: string;
  /** Files for the hooks folder. */
  files?: Record<string, string>;
  /** Shell that runs before the program of that name, which it may replace by ending in `exit` or `exec`. */
  shims?: Record<string, string>;
  /** A search path variable that must hold the hooks folder. */
  searchPath?: string;
  read(path: string, checkout: Checkout): Promise<Report>;
}

export const NAME_SEPARATOR = ' > ';
