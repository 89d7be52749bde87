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
    globalSetup: 'test/support/build.ts',
    projects: [
      project('default', ['test/**/*.test.ts'], ['test/live/**', 'test/toolchains/**']),
      project('live', ['test/live/**/*.test.ts']),
      project('toolchains', ['test/toolchains/**/*.test.ts']),
    ],
  },
});
