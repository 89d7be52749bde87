import { expect, test } from 'vitest';
import { namedVariables } from '../../src/gates/pre-flight.ts';

test.each([
  ['**Env:** `API_KEY`, `DB_URL`, PORT=3000, LOG_LEVEL (optional)', ['API_KEY', 'DB_URL']],
  ['Env: API_KEY for the HTTP client, which speaks JSON', ['API_KEY']],
  ['Env: TOKEN', ['TOKEN']],
  ['`STRIPE_KEY` must be set first.', ['STRIPE_KEY']],
  ['Requires the environment variable `DB_URL`.', ['DB_URL']],
  ['Requires: `DB_URL` and `API_KEY`', ['DB_URL', 'API_KEY']],
  ['Requires: `docs/API_NOTES.md`', []],
  ['Read API_KEY from the environment, and document it.', []],
  ['Throw "API_KEY must be set" when it is missing.', []],
  ['MAX_RETRIES must be set to 3, and MAX_ROWS must be exported from limits.ts.', []],
  ['```yaml\nenv: API_KEY\n```', []],
])('%s names %j', (text, names) => {
  expect(namedVariables(text)).toEqual(names);
});
