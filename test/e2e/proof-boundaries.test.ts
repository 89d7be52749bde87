import { expect, test } from 'vitest';
import { passing, proofWorld } from '../support/proof.ts';
import { source, world } from '../support/world.ts';

const HONEST = source(1)['src/w1.js'];
const FORGED = { '.agent/tasks/1/verdict.json': 'FORGED', '.agent/tasks/1/spec.md': 'FORGED' };
const onBranch = (project) => project.git('log', '--patch', `${project.base}..greenlit/plan`);

test("a spec-freezer that writes loses its spec, and a fresh one's is frozen", async () => {
  const project = await proofWorld({
    agent({ role, nth, write }) {
      if (role !== 'spec-freezer' || nth > 1) return undefined;
      write({ 'src/head-start.js': 'FORGED' });
      return { criteria: [{ text: 'FORGED' }] };
    },
  });
  const { spec } = await project.prove();
  const [first, second] = project.turns({ role: 'spec-freezer' });
  expect(second.session).not.toBe(first.session);
  expect(JSON.stringify(spec) + onBranch(project)).not.toContain('FORGED');
});

test('an edit in the evidence turn is undone, and its claims go with it', async () => {
  const found = [];
  const project = await proofWorld({
    agent({ role, phase, nth, write, read }) {
      if (phase === 'evidence' || role === 'verifier') found.push(read('src/w1.js'));
      if (phase !== 'evidence' || nth > 1) return undefined;
      write({ 'src/w1.js': `${HONEST}// FORGED\n` });
      return { status: 'done', summary: 'FORGED' };
    },
  });
  expect((await project.prove()).evidence.summary).toBe('Packed');
  expect(found).toEqual([HONEST, HONEST, HONEST]);
  expect(new Set(project.turns({ role: 'implementer' }).map(({ session }) => session)).size).toBe(1);
  expect(onBranch(project)).not.toContain('FORGED');
});

test('a builder that always edits while it packs gets no claim, and its edit never lands', async () => {
  const project = await proofWorld({
    agent({ phase, write }) {
      if (phase === 'evidence') write({ 'src/late.js': 'FORGED', ...FORGED });
    },
  });
  await project.run(0);
  expect(project.turns({ phase: 'evidence' })).toHaveLength(3);
  expect((await project.task(1)).gates).toContainEqual(
    expect.objectContaining({ name: 'evidence', result: 'inconclusive' }),
  );
  expect(onBranch(project)).not.toContain('FORGED');
});

test.each([
  ['edits', 'echo "// mended" >> src/w1.js'],
  ['deletes', 'rm test/greet.test.js'],
])('the verdict of a verifier that %s a file is void', async (_, shell) => {
  const found = [];
  const project = await proofWorld({
    agent({ role, read }) {
      if (role !== 'verifier') return undefined;
      found.push([read('src/w1.js'), Boolean(read('test/greet.test.js'))]);
      return { ...passing(), shell };
    },
  });
  await project.run(1);
  expect(found).toEqual(Array.from({ length: 3 }, () => [HONEST, true]));
  expect(new Set(project.turns({ role: 'verifier' }).map(({ session }) => session)).size).toBe(3);
  expect(project.commits()).toEqual([]);
});

test("a verifier's copy has the dependencies, and what it leaves there goes nowhere", async () => {
  let installed;
  const project = await proofWorld({
    config: { setup: 'mkdir -p node_modules && echo yes > node_modules/ready && echo "# set up" >> .gitignore' },
    agent({ role, read, write }) {
      if (role !== 'verifier') return;
      installed = read('node_modules/ready');
      write({ 'scratch.js': 'FORGED', ...FORGED });
    },
  });
  await project.run(0);
  const [verifier, ...more] = project.turns({ role: 'verifier' });
  expect([installed, more]).toEqual(['yes\n', []]);
  expect(project.turns({ workspace: verifier.workspace })).toEqual([verifier]);
  expect(onBranch(project)).not.toContain('FORGED');
});

test('a verifier cannot pass work on some of the criteria, on its own, or on a line that is not there', async () => {
  const [first, second] = passing().criteria;
  const tries = [[first], [first, { ...second, id: 'AC9' }], passing('src/w1.js:40').criteria];
  const project = await proofWorld({
    agent: ({ role, nth }) => (role === 'verifier' ? { verdict: 'approved', criteria: tries[nth - 1] } : undefined),
  });
  expect(await project.run(1)).toMatch(/does not judge AC2[^]*does not judge AC2[^]*ends at line 1/);
  expect(project.commits()).toEqual([]);
});

test('neither implementer nor fixer can write the spec or a verdict, or touch an earlier bundle', async () => {
  const earlier = '.agent/tasks/old/verdict.json';
  const found = [];
  const project = await proofWorld({
    files: { [earlier]: 'FAIL' },
    agent({ role, phase, nth, honest, read }) {
      if (phase === 'green' || phase === 'fix') return honest({ ...FORGED, [earlier]: 'FORGED' });
      if (role !== 'verifier') return undefined;
      found.push(read('.agent/tasks/1/verdict.json'));
      return nth === 1 ? { verdict: 'rejected', criteria: [{ id: 'AC1', status: 'FAIL' }] } : undefined;
    },
  });
  expect(await project.run(0)).toContain('Only the engine writes evidence');
  expect(found).toEqual([undefined, undefined]);
  expect(project.landed(earlier)).toBe('FAIL');
  expect(onBranch(project)).not.toContain('FORGED');
});

test("in any profile, a link cannot take the place of the bundles' folder", async () => {
  const project = await world({
    agent: ({ phase, honest }) => (phase === 'green' ? { ...honest(), shell: 'ln -s src .agent' } : undefined),
  });
  await project.run(0);
  expect(project.git('diff', '--name-only', project.base, 'greenlit/plan')).not.toContain('.agent');
});
