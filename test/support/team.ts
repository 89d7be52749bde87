const HEAD = "import assert from 'node:assert';\nimport { test } from 'node:test';\n";

export const JOINT = { tasks: ['1', '2'], test: 'joins w1 and w2', assert: 'Both words', file: 'test/joint.test.js' };
export const JOINT_TEST = `${HEAD}import * as a from '../src/w1.js';\nimport * as b from '../src/w2.js';\ntest('${JOINT.test}', () => assert.equal(a.word() + b.word(), 'w1w2'));\n`;

export const testNames = (id) => ['says', 'repeats', 'keeps'].map((verb) => `${verb} w${id}`);

export const testFile = (id, names = testNames(id)) =>
  `${HEAD}import { word } from '../src/w${id}.js';\n${names.map((name) => `test('${name}', () => assert.equal(word(), 'w${id}'));\n`).join('')}`;

export const redReport = (id) => ({
  status: 'done',
  summary: `Add word ${id}`,
  tests: [{ file: `test/w${id}.test.js`, name: testNames(id)[0] }],
});

/** A planner's report for the tasks of `task` in world.ts. */
export const contractFor = (ids, touchpoints = []) => ({
  types: [{ path: 'src/greet.js', signature: 'word(): string' }],
  naming: ['Files are named w<id>.js'],
  invariants: ['Words are lower case'],
  references: ['CONTEXT.md'],
  coders: ids.map((id) => ({
    task: String(id),
    files: [`src/w${id}.js`, `test/w${id}.test.js`],
    outOfScope: ['src/greet.js'],
    behaviours: testNames(id).map((test) => ({ test, assert: `It gives w${id}`, surface: `src/w${id}.js` })),
  })),
  touchpoints,
});
