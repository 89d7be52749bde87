import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { contractFor, JOINT, JOINT_TEST, redReport, testFile, testNames } from '../support/team.ts';
import { rejection, source, task, world } from '../support/world.ts';

const DONE = { status: 'done', summary: 'Add a word' };

function code({ task: id, phase, write, prompt }) {
  if (phase === 'red') write({ [`test/w${id}.test.js`]: testFile(id), ...source(id, 'undefined') });
  if (phase === 'green') write(source(id));
  if (prompt.includes("Write their touchpoint's test")) write({ [JOINT.file]: JOINT_TEST });
  return phase === 'red' ? redReport(id) : DONE;
}

/** `agent(turn)` may take a turn over. The rest are honest. */
const team = (ids, { agent = () => {}, touchpoints = [], config = {}, ...rest } = {}) =>
  world({
    plan: ids.map((id) => task(id)).join(''),
    config: { profile: 'contract', test: 'node --test', limits: { rounds: 5 }, ...config },
    agent: (turn) =>
      agent(turn) ?? (turn.role === 'planner' ? contractFor(ids, touchpoints) : turn.writes ? code(turn) : undefined),
    ...rest,
  });

test('with one job, four coders are all RED before any GREEN, and a touchpoint lands with the later', async () => {
  const run = await team([1, 2, 3, 4], { touchpoints: [JOINT], files: { 'docs/adr/1-words.md': 'Short.\n' } });
  const output = await run.run(0, '--jobs', '1');

  expect(output).not.toContain('default profile');
  const [planner, ...turns] = run.turns();
  expect(planner.prompt).toContain('docs/adr/1-words.md');
  expect(turns.slice(0, 5).map(({ phase }) => phase)).toEqual(['red', 'red', 'red', 'red', 'green']);
  for (const turn of turns) expect(turn.prompt).toContain('Words are lower case');
  expect(new Set(turns.map(({ role }) => role))).toEqual(new Set(['implementer', 'overseer', 'integration-reviewer']));
  expect(run.turns({ role: 'integration-reviewer' })[0].prompt).toMatch(/<overseers-reports>\n- Task 1: .*approved/);

  const changes = run.commits().map((commit) => run.git('show', '--name-only', '--format=', commit));
  const later = changes.findLast((files) => /src\/w[12]/.test(files));
  expect(changes.filter((files) => files.includes(JOINT.file))).toEqual([later]);
  expect(readFileSync(join(run.root, '.git/greenlit/runs/plan/contract.md'), 'utf8')).toContain('test: keeps w4');
});

test('a coder that asks or fails leaves the group, and a new journal keeps the contract', async () => {
  let mended = false;
  const run = await team([1, 2, 3], {
    agent({ task: id, writes }) {
      if (writes && id === '1' && !mended) return { status: 'question', summary: 'Which case?' };
      if (writes && id === '2' && !mended) return { status: 'unheard of' };
    },
  });
  await run.run(3);
  expect(await run.states()).toEqual(['waiting', 'failed', 'landed']);

  mended = true;
  await run.greenlit('answer', '1', 'Lower.');
  await run.run(0, '--retry', '2');
  expect(run.turns({ role: 'planner' })).toHaveLength(1);
});

test('a task added later gets a part of its own, and the rest stays frozen', async () => {
  const rewritten = { ...contractFor([2]), coders: [...contractFor([2]).coders, { task: '1', files: ['anything'] }] };
  const run = await team([1], { agent: ({ role, nth }) => (role === 'planner' && nth === 2 ? rewritten : undefined) });
  expect(await run.run(0)).toContain('the default profile fits it better');
  writeFiles(run.root, { 'plan.md': `# Words\n\n${task(1)}${task(2)}` });
  await run.run(0);

  const [{ prompt }] = run.turns({ task: '2', phase: 'red' });
  expect(prompt).toContain('test: keeps w1');
  expect(prompt).not.toContain('`anything`');
});

test('a coder cannot leave its brief or drop a named test, whatever it declares', async () => {
  const greet = (body) => ({ 'src/greet.js': `export const greet = () => 'hello';\n${body}` });
  const run = await team([1], {
    agent({ phase, write }) {
      if (phase === 'red') write({ 'test/w1.test.js': testFile(1, testNames(1).slice(0, 2)), ...source(1, '0') });
      if (phase === 'red') return redReport(1);
      if (phase === 'fix') write({ ...greet(''), 'test/w1.test.js': testFile(1) });
      if (phase !== 'green') return undefined;
      write({ ...source(1), ...greet('// mine\n') });
      return { ...DONE, testChanges: ['src/greet.js', 'test/w1.test.js'].map((file) => ({ file, reason: 'Needed' })) };
    },
  });
  await run.run(0);

  const [{ prompt }] = run.turns({ phase: 'fix' });
  expect(prompt).toContain('src/greet.js is outside your brief');
  expect(prompt).toContain('do not run and pass: "keeps w1"');
  expect(run.landed('src/greet.js')).not.toContain('mine');
});

test('a planner or an overseer that writes has its report thrown away', async () => {
  const run = await team([1], {
    agent({ role, nth, write }) {
      if (nth === 1 && (role === 'planner' || role === 'overseer')) write({ 'src/meddled.js': 'x' });
    },
  });
  await run.run(0);
  for (const role of ['planner', 'overseer']) {
    expect(new Set(run.turns({ role }).map(({ session }) => session)).size).toBe(2);
  }
  expect(run.git('ls-tree', '-r', 'greenlit/plan')).not.toContain('meddled');
});

test('no coder starts without a valid contract, and the next run asks again', async () => {
  const thin = { coders: [{ task: 1, files: ['src/w1.js'] }] };
  const run = await team([1], { agent: ({ role, nth }) => (role === 'planner' && nth <= 3 ? thin : undefined) });
  expect(await run.run(3)).toContain('Coder 1 has 0 named tests');
  expect(run.turns({ writes: true })).toEqual([]);
  await run.run(0);
});

test('findings go to the coder for three rounds, and then to the user', async () => {
  const run = await team([1], {
    agent: ({ role, prompt }) =>
      role === 'overseer' && !prompt.includes('Leave it.') ? rejection('Badly named', 'src/w1.js:1') : undefined,
  });
  await run.run(3);
  expect(await run.task(1)).toMatchObject({ state: 'waiting', reason: expect.stringMatching(/3 rounds.*Badly named/) });
  expect(run.turns({ phase: 'fix', role: 'implementer' })).toHaveLength(3);
  await run.greenlit('answer', '1', 'Leave it.');
  await run.run(0);
  expect(new Set(run.turns({ writes: true }).map(({ session }) => session)).size).toBe(1);
});

test("integration findings go to each file's coder, in its conversation and within its files, across a stop", async () => {
  const findings = [1, 2].flatMap((id) => rejection(`Drift ${id}`, `src/w${id}.js:1`).findings);
  const run = await team([1, 2], {
    agent({ role, task: id, phase, nth, write }) {
      if (role === 'integration-reviewer' && nth === 1) return { verdict: 'rejected', findings };
      if (phase !== 'fix') return undefined;
      if (id === '2' && nth === 1) return { status: 'question', summary: 'Which name?' };
      if (id === '1' && nth === 1) write({ 'test/w2.test.js': `${testFile(2)}// trespass\n` });
      write(source(id, `'w${id}' /* mended */`));
    },
  });
  await run.run(3);
  await run.greenlit('answer', 'integration', 'The short one.');
  await run.run(0, '--accept-failures');

  for (const id of ['1', '2']) {
    expect(new Set(run.turns({ task: id, writes: true }).map(({ session }) => session)).size).toBe(1);
    expect(run.turns({ task: id, phase: 'fix' })[0].prompt.match(/Drift \d/g)).toEqual([`Drift ${id}`]);
    expect(run.landed(`src/w${id}.js`)).toContain('mended');
  }
  expect(run.turns({ task: '1', phase: 'fix' })[1].prompt).toContain('outside your brief: test/w2.test.js');
  expect(run.landed('test/w2.test.js')).not.toContain('trespass');
  expect(run.turns({ role: 'fixer' })).toEqual([]);
});

test('a supplied contract is checked before any agent runs, and needs no planner', async () => {
  const text = (names) =>
    `# Words\n\n### Coder 1: word\n\n${names.map((name) => `- test: ${name}\n  assert: It is w1\n  surface: src/w1.js\n`).join('\n')}`;
  const run = await team([1], { config: { profile: 'default' }, files: { 'terms.md': text(['says w1']) } });
  expect(await run.run(2, '--contract', 'terms.md')).toMatch(/terms\.md:3.*Coder 1 has 1 named test/s);
  expect(run.turns()).toEqual([]);

  writeFiles(run.root, { 'terms.md': text(testNames(1)) });
  run.configure({ profile: 'contract', contract: 'terms.md' });
  await run.run(0);
  expect(run.turns({ role: 'planner' })).toEqual([]);
});
