import { expect, test } from 'vitest';
import { findTests } from '../../../src/gates/suite.ts';

const results = [
  ['test/a.test.js', 'calc > adds'],
  ['test/a.test.js', 'calc > adds negatives'],
  ['test/a.test.js', 'sums 1 and 2'],
  ['test/a.test.js', 'reads config.json > at once'],
  ['test/b.test.js', 'adds'],
  ['packages/x/test/c.test.js', 'works'],
  ['tests/test_a.py', 'TestCalc > test_add'],
  ['tests/test_a.py', 'test_family[1-2]'],
  ['tests/test_a.py', 'test_family[3-4]'],
  ['calc/a_test.go', 'TestAdd > sub_case'],
  ['calc/a_test.go', 'TestAdd > other'],
  ['src/shapes.rs', 'shapes > tests > area'],
  ['', 'CalcTest > divides'],
  ['test/broken.test.js', 'test/broken.test.js'],
].map(([file, name]) => ({ file, name, status: 'fail' }));

test.each([
  ['test/a.test.js', 'adds', ['calc > adds']],
  ['./test/a.test.js', 'calc > adds', ['calc > adds']],
  ['/home/me/project/test/a.test.js', 'calc adds', ['calc > adds']],
  ['test/a.test.js:12', 'calc › adds', ['calc > adds']],
  ['test/a.test.js', 'test/a.test.js > calc > adds', ['calc > adds']],
  ['test/a.test.js', 'calc', ['calc > adds', 'calc > adds negatives']],
  ['test/a.test.js', 'sums %i and %i', ['sums 1 and 2']],
  ['test/a.test.js', 'reads config.json > at once', ['reads config.json > at once']],
  ['test/c.test.js', 'works', ['works']],
  ['tests/test_a.py', 'tests/test_a.py::TestCalc::test_add', ['TestCalc > test_add']],
  ['tests/test_a.py', 'TestCalc.test_add', ['TestCalc > test_add']],
  ['tests/test_a.py', 'test_family', ['test_family[1-2]', 'test_family[3-4]']],
  ['tests/test_a.py', 'test_family[3-4]', ['test_family[3-4]']],
  ['calc/a_test.go', 'TestAdd/sub case', ['TestAdd > sub_case']],
  ['./calc', 'TestAdd', ['TestAdd > sub_case', 'TestAdd > other']],
  ['src/shapes.rs', 'tests::area', ['shapes > tests > area']],
  ['src/shapes.rs', 'my_crate::shapes::tests::area', ['shapes > tests > area']],
  ['src/test/CalcTest.java', 'divides()', ['CalcTest > divides']],
  ['test/broken.test.js', 'anything', ['test/broken.test.js']],
  ['test/a.test.js', 'add', []],
  ['test/a.test.js', 'negatives', []],
  ['test/a.test.js', '', []],
  ['test/never.test.js', 'adds', []],
])('%s: %s', (file, name, expected) => {
  expect(findTests(results, { file, name }).map((found) => found.name)).toEqual(expected);
});
