#!/usr/bin/env node
import module from 'node:module';

// Node 22.8 added the cache. It covers only what is loaded afterwards, hence the late import.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

const { execute } = await import('./execute.ts');
process.exit(await execute(process.argv.slice(2)));
