import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FILES = {
  superpowers: 'plan.md',
  'task-headings': 'plan.md',
  ralphex: 'plan.md',
  'spec-kit': 'tasks.md',
  kiro: 'tasks.md',
  openspec: 'tasks.md',
  taskmaster: 'tasks.json',
  'ralph-prd': 'prd.json',
  cursor: 'words.plan.md',
  freeform: 'plan.md',
};

/** One plan of each dialect. Its three tasks create src/w1.js, src/w2.js and src/w3.js; the third needs the others. */
export const SAMPLES = Object.entries(FILES).map(([dialect, file]) => {
  const path = fileURLToPath(new URL(`fixtures/${dialect}/${file}`, import.meta.url));
  return { dialect, path, text: readFileSync(path, 'utf8') };
});
