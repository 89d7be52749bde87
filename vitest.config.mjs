import { defineConfig } from 'vitest/config';

const project = (name, include, exclude = []) => ({
  test: {
    name,
    include,
    exclude: ['**/node_modules/**', '**/fixtures/**', ...exclude],
    // Only a guard against hangs: tests run real processes, and speed is measured in benchmarks.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});

export default defineConfig({
  test: {
    // The tests mostly wait on processes, so no core is held back for vitest itself.
    maxWorkers: '100%',
    globalSetup: 'test/support/build.ts',
    projects: [
      project(
        'default',
        ['test/**/*.test.ts'],
        ['test/live/**', 'test/toolchains/**', 'test/databases/**', 'test/browser/**'],
      ),
      project('browser', ['test/browser/**/*.test.ts']),
      project('live', ['test/live/**/*.test.ts']),
      project('databases', ['test/databases/**/*.test.ts']),
      project('toolchains', ['test/toolchains/**/*.test.ts']),
    ],
  },
});
