import { expect, test } from 'vitest';
import { runsUnattended } from '../../src/plans/fields/unattended.ts';
import { parsePlan } from '../../src/plans/index.ts';
import { code, headed } from './headed.ts';

test.each([
  ['Run: `npm test`', ['npm test']],
  ['- **Run:** `npm test` and `npm run lint`', ['npm test', 'npm run lint']],
  ['Run: npm test', ['npm test']],
  ['Run:\n`npm test`\nExpected: PASS, no errors', ['npm test']],
  [`Run:${code('cd web\n# all of them\nnpm test -- \\\n  --ci', 'bash')}`, ['cd web && npm test -- --ci']],
  ['Run: `npm test`\nExpected: FAIL, add is missing', []],
  ['Run: `npm test`\n\nExpected: `ReferenceError`', []],
  ['**Step 2: Run it to see it fail**\n\nRun: `npm test`', []],
  ['Run: `npm test`\nExpected: FAIL\n\nRun: `npm test`\nExpected: PASS', ['npm test']],
  ['Run: `npm test`\nExpected: new tests pass, and some old ones may fail', []],
  ['Run: `grep -r old src`\nExpected: no output', []],
  ['Run: `grep -c add src/add.js`\nExpected: 1', ['grep -c add src/add.js']],
  ['- [ ] Look first\n\nRun: `cat old.js`\n\n- [ ] Delete `old.js`', []],
  ['Run: `npm test` in `web/`', []],
  [code('Run: `npm test`', 'markdown'), []],
])('%j', (body, commands) => expect(headed(`Work\n${body}`).tasks[0].commands).toEqual(commands));

test.each([
  'CI=1 npx vitest run src/serve.test.ts -t "starts > stops"',
  'cd web && npm run build 2>&1 | tail -5',
  'cargo fmt --check',
  'go test ./...',
  'uv run pytest tests/test_deploy.py',
  'node -e "process.exit(1 < 2 ? 0 : 1)"',
])('%s runs unattended', (command) => expect(runsUnattended(command)).toBe(true));

test.each([
  'pytest <your test>',
  'pytest path/to/test.py',
  'npm run dev',
  'npm start',
  'npx jest --watch',
  'node api.js &',
  'npm install && npm test',
  'pip install -e .',
  'npm test && git commit -am done',
  'npm run deploy',
  'npm publish',
  'curl -f localhost:3000',
  'npx prettier --write .',
  'cargo fmt',
  'node build.js > out.txt',
  'rm -rf build',
  'cd /srv/app && npm test',
  'node ~/check.js',
])('%s does not', (command) => expect(runsUnattended(command)).toBe(false));

test('a validation command that is left out is named in a note', () => {
  const plan = parsePlan(
    '## Validation Commands\n- `make test`\n- `make fmt`\n\n### Task 1: A\n- [ ] Do it\n',
    'plan.md',
  );
  expect(plan.commands).toEqual(['make test']);
  expect(plan.notes).toContainEqual(expect.stringMatching(/^Not run.*make fmt$/));
});
