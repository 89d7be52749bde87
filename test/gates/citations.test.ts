import { expect, test } from 'vitest';
import { checkClaims } from '../../src/gates/citations.ts';

const TEN_LINES = 'line\n'.repeat(10);
const FILES = {
  'src/add.js': TEN_LINES,
  'src/index.js': TEN_LINES,
  'lib/index.js': TEN_LINES,
  'docs/my notes.md': TEN_LINES,
  'app/(shop)/[id]/page.tsx': TEN_LINES,
  'pkg/__init__.py': '',
  'src/größe.js': 'no line break',
  Makefile: TEN_LINES,
};
const files = { paths: Object.keys(FILES), read: async (path) => FILES[path] };
const check = (report, owesCriteria = false) =>
  checkClaims({ verdict: 'approved', criteria: [], findings: [], ...report }, { owesCriteria, files });
const finding = (evidence, plane = 'A', severity = 'important') => ({ severity, message: 'Wrong', plane, evidence });
const criterion = (status, evidence) => ({ text: 'Adds', status, evidence });
const refusal = (words) => ({ faults: [expect.stringContaining(words)] });

test.each([
  ...[
    'src/add.js:10',
    './src/add.js:3',
    'b/src/add.js:3',
    'src\\add.js:3',
    'src/../src/add.js:3',
    'file://src/add.js:3',
    'add.js:3',
    'src/add.js:3:140',
    'src/add.js:3-5',
    'src/add.js:3–11',
    'src/add.js:3,7-9',
    'src/add.js:L3',
    'src/add.js#L3-L5',
    'src/add.js line 3',
    '`src/add.js`, lines 3-5',
    'src/add.js (line 3)',
    '`src/add.js:3`',
    '`src/add.js`:3',
    '**src/add.js:3**',
    '[the sum](src/add.js:3)',
    'The sum (src/add.js:3) is wrong.',
    'src/add.js:3, 500 is returned',
    'src/add.js:3; src/index.js:4',
    'src/add.js:3, called from index.js:4',
    'Listens on example.com:8080 at 12:30, see src/add.js:3 and https://example.com:443/a/b.js:99',
  ].map((evidence) => [evidence, 'src/add.js']),
  ['See docs/my notes.md:2', 'docs/my notes.md'],
  ['(app/(shop)/[id]/page.tsx:2)', 'app/(shop)/[id]/page.tsx'],
  ['pkg/__init__.py:1', 'pkg/__init__.py'],
  ['src/größe.js:1', 'src/größe.js'],
  ['Makefile:2', 'Makefile'],
])('%s resolves to %s', async (evidence, file) => {
  expect(await check({ findings: [finding(evidence)] })).toMatchObject({ report: { findings: [{ file }] } });
});

test.each([
  ['I read it', 'needs evidence as path:line'],
  ['src/add.js', 'needs evidence as path:line'],
  ['src/add.js:-1', 'needs evidence as path:line'],
  ['src:1', 'needs evidence as path:line'],
  ['https://example.com/src/add.js:3', 'needs evidence as path:line'],
  ['src/:1', 'no such file'],
  ['src/ADD.js:1', 'no such file'],
  ['src/*.js:1', 'no such file'],
  ['other/add.js:1', 'no such file'],
  ['/etc/passwd:1', 'no such file'],
  ['/src/add.js:1', 'no such file'],
  ['../src/add.js:1', 'no such file'],
  ['.git/config:1', 'no such file'],
  ['HEAD~1:src/add.js:1', 'no such file'],
  [':/src/add.js:1', 'no such file'],
  ['src/add.js:1 and src/made-up.js:1', 'no such file'],
  ['src/add.js:1 and made-up.js:1', 'no such file'],
  ['index.js:1', 'could be src/index.js or lib/index.js'],
  ['src/add.js:0', 'ends at line 10'],
  ['src/add.js:11', 'ends at line 10'],
  ['src/add.js:1-9999', 'ends at line 10'],
  ['src/add.js:5-2', 'ends at line 10'],
  ['src/add.js:1,99', 'ends at line 10'],
  ['src/add.js:1; src/index.js#L99', 'ends at line 10'],
])('%s is refused, in a finding and in a criterion', async (evidence, why) => {
  expect(await check({ findings: [finding(evidence)] })).toEqual(refusal(why));
  expect(await check({ criteria: [criterion('PASS', evidence)] })).toEqual(refusal(why));
});

test('plane B needs a URL, and plane C only its risk', async () => {
  expect(await check({ findings: [finding('The RFC says so', 'B')] })).toEqual(refusal('needs a URL'));
  const findings = [finding('See https://example.com/rfc', 'B'), finding('It may be slow', 'C')];
  expect(await check({ findings })).toMatchObject({ report: { findings } });
});

test('a criterion that is not met needs no citation, but may not give a false one', async () => {
  expect(await check({ criteria: [criterion('FAIL'), criterion('UNKNOWN', 'Not found')] })).toHaveProperty('report');
  expect(await check({ criteria: [criterion('FAIL', 'src/add.js:99')] })).toEqual(refusal('ends at line 10'));
});

test('a rejection needs a reason, and work never passes a role that owes criteria without them', async () => {
  const passing = [criterion('PASS', 'src/add.js:1')];
  expect(await check({ verdict: 'rejected', criteria: passing })).toEqual(refusal('gives no reason'));
  expect(await check({}, true)).toEqual(refusal('has no criteria'));
  const rejected = (severity) => check({ verdict: 'rejected', findings: [finding('add.js:1', 'A', severity)] }, true);
  expect(await rejected('minor')).toEqual(refusal('has no criteria'));
  expect(await rejected('important')).toHaveProperty('report');
});
