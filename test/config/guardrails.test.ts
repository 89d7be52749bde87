import { expect, test } from 'vitest';
import { readGuardrails } from '../../src/config/guardrails/index.ts';
import { occurrences } from '../../src/gates/guardrails/occurrences.ts';
import { Places } from '../../src/gates/guardrails/places.ts';

const ALL = 'added,modified,deleted';
const refusals = (text) =>
  readGuardrails(text).rules.flatMap(({ prohibitions }) =>
    prohibitions.map(({ paths, changes, patterns, within, except }) =>
      [paths ?? patterns, changes, within.length && `in ${within}`, except.length && `not ${except}`]
        .filter(Boolean)
        .join(' '),
    ),
  );

test.each([
  ['- Never modify `migrations/`', `migrations/ ${ALL}`],
  ['# Rules\r\r- Never modify `a/`\r- Be kind\r', `a/ ${ALL}`],
  ['Never modify migrations/.', `migrations/ ${ALL}`],
  ['1. **NEVER** edit files in `db/schema/` — they are shared.', `db/schema/ ${ALL}`],
  ['- ❌ Don’t touch `a.lock`, `vendor/` or the `infra` folder', `a.lock,vendor/,infra ${ALL}`],
  ['- **Migrations:** do not change\n  anything under `db/`.', `db/ ${ALL}`],
  ['- No changes to `.github/workflows/**`', `.github/workflows/** ${ALL}`],
  ['- `LICENSE` is read-only', `LICENSE ${ALL}`],
  ['- Files in `api/` must not be modified or deleted.', `api/ ${ALL}`],
  ['## Protected paths\n\n- `legal/` (counsel owns it)', `legal/ ${ALL}`],
  ['Never modify these files:\n\n* `go.mod`', `go.mod ${ALL}`],
  ['| Rule | Why |\n|---|---|\n| Never edit `a/` | It is old |', `a/ ${ALL}`],
  ['- Never edit existing files in `migrations/`', 'migrations/ modified,deleted'],
  ['- Never edit `migrations/`; add a new migration.', 'migrations/ modified,deleted'],
  ['- Never delete `test/**`', 'test/** deleted'],
  ['- Never commit `.env` files', '.env added,modified'],
  ['- No `*.js` files in `src/`', '*.js added in src/'],
  ['- No `console.log` in `src/**`', 'console.log in src/**'],
  ['• No console.log in src/**', 'console.log in src/**'],
  ['- Do not use `eval()` or `any`. Use a parser.', 'eval(),any'],
  ['- Never use `process.env` outside `src/config/`', 'process.env not src/config/'],
  ['- No `print()` calls in `app/` (except in `app/cli.py`)', 'print() in app/ not app/cli.py'],
  ['## `web/`\n\n- No `alert()`', 'alert() in web/'],
  ['- In `lib/`, never call `unwrap()`', 'unwrap() in lib/'],
  ['## Never\n\n- Use `@ts-ignore`', '@ts-ignore'],
])('the engine enforces %j', (text, expected) => expect(refusals(text)).toEqual([expected]));

test.each([
  '- Never modify `migrations/` without approval',
  '- Never edit `package-lock.json` by hand',
  '- Do not edit `src/gen/`. Regenerate it with `make`.',
  '- No `console.log` in production code',
  '- No `any`. It is fine in tests.',
  '- No `any`\n  - Except in tests',
  '- In tests: never call `fetch()`',
  '## In tests\n\n- Never call `fetch()`',
  '- Never change the signature of `parse()` in `src/api.ts`',
  '- Never modify `UserService`',
  '- Never import from `legacy/`',
  '- Never use `git push --force`',
  '- Always update `CHANGELOG.md`',
  '- Never forget to update `docs/`',
  '- No secrets in `config/`',
  '## Ask first\n\n- No changes to `api/`',
  '## Examples\n\n- Never modify `foo/`',
])('reviewers judge %j', (text) => {
  expect(refusals(text)).toEqual([]);
  expect(readGuardrails(text).rules).not.toEqual([]);
});

test('code blocks and comments state no rule', () => {
  expect(readGuardrails('```\nNever modify `a/`\n```\n\n<!-- Never modify `b/` -->\n').rules).toEqual([]);
});

test('a bare name is the one at the root, and without that any of the name', () => {
  const places = new Places(['config/a.js', 'src/config/b.js', 'db/migrations/1.sql']);
  expect(places.holds(['config/'], 'config/new/c.js')).toBe(true);
  expect(places.holds(['config/'], 'src/config/b.js')).toBe(false);
  expect(places.holds(['migrations/'], 'db/migrations/2.sql')).toBe(true);
  expect(places.holds(['migrations/'], 'db/migrations.md')).toBe(false);
  expect(['.env.local', '.env.example'].map((path) => places.holds(['.env*'], path))).toEqual([true, false]);
});

test.each([
  [
    'console.log',
    'a.js',
    '// console.log(1)\nsay("console.log")\nconsole.logger\n`${console.log(1)}`\nconsole.log (2)',
    [4, 5],
  ],
  ['eval()', 'a.py', 'model.eval()\n# eval(x)\n"""\neval(x)\n"""\neval(x)', [6]],
  ['any', 'a.ts', 'expect.any(String)\nlet many // any\nlet a: any', [3]],
  ['unwrap()', 'a.rs', 'a.unwrap_or(1)\na.unwrap()', [2]],
  ['@ts-ignore', 'a.ts', '// @ts-ignore', [1]],
  ['TODO', 'a.go', '// TODOS\n// TODO: more', [2]],
  ['lodash', 'a.js', "say('lodash')\nimport _ from 'lodash'", [2]],
])('%s is found only where it is used', (pattern, path, text, lines) => {
  expect(occurrences(pattern, path, text)).toEqual(lines);
});
