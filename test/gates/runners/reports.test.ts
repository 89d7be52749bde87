import { expect, test } from 'vitest';
import { outcomes, project } from './project.ts';

const junit = `<?xml version="1.0"?><testsuites><testsuite name="all">
  <testcase classname="com.acme.CalcTest" name="adds"><system-out>failure</system-out></testcase>
  <testcase classname="com.acme.CalcTest" name="a &lt; b"><failure message="expected 2"><![CDATA[at Calc]]></failure></testcase>
  <testcase classname="com.acme.CalcTest" name="loads"><error type="java.lang.NoClassDefFoundError"/></testcase>
  <testcase name="later" file="t/later.rb"><skipped/></testcase>
</testsuite></testsuites>`;
const tap = `building
TAP version 14
# Subtest: calc
    ok 1 - adds
    not ok 2 - divides
      ---
      message: expected 2
      ...
    1..2
not ok 1 - calc
ok 2 - later # SKIP
not ok 3 - some day # TODO
1..3
1..1
ok 1 - second stream
`;

test.each([
  ['a well-known place', 'target/surefire-reports', undefined],
  ["the user's glob", 'out/deep', 'out/**/*.xml'],
])('reads JUnit from %s', async (_, folder, report) => {
  const file = 'src/test/java/com/acme/CalcTest.java';
  const made = project({ 'pom.xml': '', [file]: '', sample: junit });
  const result = await made.run(`mkdir -p ${folder} && cp sample ${folder}/TEST-a.xml`, { report });
  expect(outcomes(result)).toEqual([
    `${file}: com.acme.CalcTest > a < b: behaviour`,
    `${file}: com.acme.CalcTest > adds: pass`,
    `${file}: com.acme.CalcTest > loads: load`,
    't/later.rb: all > later: skip',
  ]);
  expect(await made.run('true', { report })).toMatchObject({ runners: [], tests: [] });
});

test.each([
  ['output', 'cat sample', undefined],
  ['a file', 'cp sample out.tap', 'out.tap'],
])('reads TAP from %s', async (_, command, report) => {
  const result = await project({ sample: tap }).run(command, { report });
  expect(outcomes(result)).toEqual([
    ': calc > adds: pass',
    ': calc > divides: behaviour',
    ': later: skip',
    ': second stream: pass',
    ': some day: skip',
  ]);
  expect(result.tests[1].message).toBe('expected 2');
  expect(result.incomplete).toBeUndefined();
});

test.each([`printf '1..2\\nok 1\\n'`, `printf 'TAP version 13\\nok 1\\n'`, 'head -c 150 sample > junit.xml'])(
  'a report that breaks off is incomplete: %s',
  async (command) => {
    expect((await project({ sample: junit }).run(command)).incomplete).toBeDefined();
  },
);

test('with no report there is the exit code and the end of the output', async () => {
  const result = await project({}).run(`yes ok | head -n 50000; printf '\\033[31mlast %s\\033[0m\\n' "$CI"; exit 3`);
  expect(result).toMatchObject({ exitCode: 3, timedOut: false, runners: [], tests: [] });
  expect(result.tail).toMatch(/ok\nlast true\n$/);
  expect(result.tail.length).toBeLessThanOrEqual(4096);
});

test('a command that outlasts its time is ended', async () => {
  expect(await project({}).run('sleep 600', { timeoutMs: 100 })).toMatchObject({ exitCode: null, timedOut: true });
});
