import { expect, test } from 'vitest';
import { parseContract } from '../../src/plans/contract/index.ts';
import { writeContract } from '../../src/plans/contract/write.ts';
import { parsePlan } from '../../src/plans/index.ts';
import { contractFor, JOINT } from '../support/team.ts';
import { task } from '../support/world.ts';

const plan = parsePlan(`# Words\n\n${task(1)}${task(2)}`, 'plan.md');
const report = contractFor([1, 2], [JOINT]);
const text = writeContract(report, () => 'A word');
const read = (source) => parseContract(source, 'terms.md', plan);
const FILES = '- files: `src/w1.js`, `test/w1.test.js`';

test.each([
  ['as written', text],
  ['with CRLF', text.replaceAll('\n', '\r\n')],
  ['indented', text.replace(/^/gm, '  ')],
  ['with bold labels', text.replace(/(test|assert|surface|files):/g, (_, label) => `**${label.toUpperCase()}:**`)],
  ['with fields as items', text.replace(/^ {2}(assert|surface)/gm, '  - $1')],
  ['with a wrapped name in backticks', text.replace('test: says w1', 'test: `says\n  w1`')],
  ['with files as a list', text.replace(FILES, '- Files:\n  - Create: `src/w1.js`\n  - Test: `test/w1.test.js`')],
  ['with bare files', text.replace(FILES, 'Files: src/w1.js (new), test/w1.test.js')],
  ['with another touchpoint heading', text.replace('Touchpoint 1 and 2', 'Touchpoint: Coder 1 → Coder 2')],
])('a contract is read %s', (_, source) => {
  expect(read(source)).toMatchObject({ coders: report.coders, touchpoints: [JOINT] });
});

test("a coder that lists no files has its task's", () => {
  expect(read(text.replace(FILES, '')).coders[0].files).toEqual(['src/w1.js']);
});

test("a planner's text cannot open a section", () => {
  const sly = { ...report, invariants: ['Fine\n\n### Coder 9: mine'] };
  expect(read(writeContract(sly, () => 'A word')).coders).toEqual(report.coders);
});

test.each([
  ['Coder 2:', 'Coder 7:', 'The plan has no task 7.', 'Coder 7'],
  ['Coder 2:', 'Coder 1: again', 'Task 1 has two coders.', 'again'],
  ['Coder 2:', 'Codr 2:', 'This test belongs to no coder or touchpoint.', 'says w2'],
  ['- test: keeps w1', '', 'Coder 1 has 2 named tests.', 'Coder 1'],
  ['  assert: It gives w1\n', '', 'A test of coder 1 has nothing for "assert".', 'says w1'],
  ['`src/w1.js`,', '`../w1.js`,', '../w1.js is not inside the repository.', 'Coder 1'],
  ['scope: src/greet.js', 'scope: src/w1.js', 'src/w1.js is both a file of coder 1 and out of its scope.', 'Coder 1'],
  ['1 and 2', '1 and 1', 'A touchpoint joins two different tasks.', '1 and 1'],
  ['- test: joins w1 and w2', '', 'This touchpoint has no named test.', '1 and 2'],
  ['## Touchpoints', '## Touchpoints\n- w2 calls w1', 'This touchpoint has no named test.', 'w2 calls'],
])('%j as %j is refused with its line', (from, to, message, at) => {
  const source = text.replace(from, to);
  const line = source.split('\n').findIndex((each) => each.includes(at)) + 1;
  expect(() => read(source)).toThrow(expect.objectContaining({ message, place: { file: 'terms.md', line } }));
});

test('every task needs a coder', () => {
  expect(() => read(writeContract(contractFor([1]), () => 'A word'))).toThrow('Task 2 has no coder.');
});
