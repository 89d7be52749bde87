import { defineConfig } from 'tsdown';

// Everything but the native SQLite binding is bundled: one file to load starts faster than hundreds.
export default defineConfig({
  entry: { greenlit: 'src/cli/main.ts', watchdog: 'src/process/watchdog.ts' },
  outDir: process.env.GREENLIT_DIST ?? 'dist',
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  logLevel: 'warn',
  deps: { onlyBundle: false },
  // The UMD build of jsonc-parser, which its `main` names, cannot be bundled.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
});
