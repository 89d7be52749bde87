import { defineConfig } from 'tsdown';

const dist = process.env.GREENLIT_DIST ?? 'dist';

// Everything but the native SQLite binding is bundled: one file to load starts faster than hundreds.
const command = defineConfig({
  entry: { greenlit: 'src/cli/main.ts', watchdog: 'src/process/watchdog.ts' },
  outDir: dist,
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  logLevel: 'warn',
  deps: { onlyBundle: false },
  // The UMD build of jsonc-parser, which its `main` names, cannot be bundled.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
});

const page = defineConfig({
  entry: { page: 'web/main.tsx' },
  outDir: `${dist}/web`,
  copy: 'web/styles/*.css',
  tsconfig: 'web/tsconfig.json',
  platform: 'browser',
  target: 'es2023',
  minify: true,
  dts: false,
  logLevel: 'warn',
  deps: { onlyBundle: false },
});

export default [command, page];
