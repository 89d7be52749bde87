import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LastObject } from '../../src/agents/command/last-object.ts';

function lastObject(text) {
  const objects = new LastObject();
  for (const line of text.split('\n')) objects.read(line);
  return objects.value;
}

const report = { status: 'done', summary: 'Closes the } and the "{"', tests: [{ file: 'a', name: 'b' }] };
const compact = JSON.stringify(report);

test.each([
  ['after progress lines', `{"step":1}\n{"step":2}\n${compact}`],
  ['pretty-printed in a fence', `Here:\n\`\`\`json\n${JSON.stringify(report, null, 2)}\n\`\`\`\nBye`],
  ['with Windows line ends', JSON.stringify(report, null, 2).replaceAll('\n', '\r\n')],
  ['within a line of prose', `Report: ${compact} (end)`],
  ['straight after another', `{"step":1}${compact}`],
  ['after code that opens a brace', `function add() {\n${compact}`],
  ['after a stray quote', `saw { "oops ${compact}`],
  ['after a line that was cut off', `{"log":"half a li\n${compact}`],
  ['before braces that are not JSON', `${compact}\nconst a = { b: 1 };\n{"open":`],
  ['after an object that never ends', `{"rows":[\n${`"${'x'.repeat(1000)}",\n`.repeat(6000)}${compact}`],
  ['after a huge string of escapes', `{"log":"${'\\n'.repeat(4_000_000)}"}\n${compact}`],
  ['after a long line of braces', `${'{'.repeat(1_000_000)}\n${compact}`],
])('finds the report %s', (_, text) => {
  expect(lastObject(text)).toEqual(report);
});

test.each(['All done.', '{"a":1 2}', '{"status":"done","tests":[{"file":"a"}]'])('finds none in %s', (text) => {
  expect(lastObject(text)).toBeUndefined();
});

test('finds any object, however it is indented, after any line of prose', () => {
  const object = fc.dictionary(fc.string(), fc.jsonValue());
  const property = fc.property(fc.string(), object, fc.nat(4), (prose, value, indent) => {
    const text = JSON.stringify(value, null, indent);
    expect(lastObject(`${prose}.\n${text}\nBye`)).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
