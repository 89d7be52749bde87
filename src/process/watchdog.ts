// A program of its own, started when an engine dies. Its arguments are the run's folder and that engine's identity.
import { setTimeout as sleep } from 'node:timers/promises';
import { endOrphans } from './orphans.ts';
import { isAlive, parseIdentities } from './table.ts';

const [runFolder = '', identity = ''] = process.argv.slice(2);
const [engine] = parseIdentities(identity);
// A dying process closes its files before it leaves the process table.
for (let tries = 0; tries < 100 && engine && (await isAlive(engine)); tries++) await sleep(50);
await endOrphans(runFolder);
