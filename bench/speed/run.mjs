// npm run bench -- [measure…] [--plans <folder>]
import { parseArgs } from 'node:util';
import { MEASURES } from './measures.mjs';

const { values, positionals } = parseArgs({ options: { plans: { type: 'string' } }, allowPositionals: true });
const unknown = positionals.filter((name) => !Object.hasOwn(MEASURES, name));
if (unknown.length > 0) {
  console.error(`There is no measure "${unknown[0]}". They are: ${Object.keys(MEASURES).join(', ')}.`);
  process.exit(2);
}
if (positionals.length === 0 && !values.plans)
  console.error('The profiles measure is left out: it needs --plans <folder>.');
const names =
  positionals.length > 0 ? positionals : Object.keys(MEASURES).filter((name) => name !== 'profiles' || values.plans);

console.log('| Measure | Figure | Target | Result |\n| --- | --- | --- | --- |');
for (const name of names) {
  for (const { measure, figure, target, met } of await MEASURES[name](values)) {
    console.log(`| ${measure} | ${figure} | ${target} | ${met ? 'Met' : 'Missed'} |`);
  }
}
