import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { delivering, FIX, RATES, rateTask, sqlite, SQLITE_APPLY } from '../data/rates.ts';
import { PROJECT, world } from '../support/world.ts';

test("in the sandbox, the apply command writes the SQLite file in the user's checkout and none of the files beside it", async () => {
  const others = ['package.json', 'src/greet.js'];
  const spoil = others.map((path) => `echo >> "$(dirname "$GREENLIT_DATABASE")/${path}"`).join('; ');
  const it = await world({
    plan: rateTask(),
    agent: delivering(() => ({ 'migrations/001_rates.sql': FIX })),
    files: { ...SQLITE_APPLY, '.gitignore': 'rates.db*\n' },
    config: { database: { connection: 'rates.db', apply: `${spoil}; node apply.cjs "$GREENLIT_MIGRATION"` } },
  });
  sqlite(join(it.root, 'rates.db'), RATES);
  await it.run(0);
  expect(sqlite(join(it.root, 'rates.db'), 'SELECT round(min(premium), 2) FROM rates')).toEqual([32.5]);
  for (const path of others) expect(readFileSync(join(it.root, path), 'utf8')).toBe(PROJECT[path]);
});
