import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PATIENTLY } from '../support/command.ts';
import { assumed, drafted, draftedTask, FACT, planning, QUESTION } from '../support/planning.ts';

const GOAL = 'Add words';
const asking = () => ({ claims: [FACT], questions: [QUESTION] });
const fileOf = (it, path = 'plan.md') => readFileSync(join(it.root, path), 'utf8');

async function plan(it, code, ...flags) {
  const ended = await it.greenlit('plan', GOAL, ...flags);
  expect(ended.code, ended.stderr + ended.stdout).toBe(code);
  return ended.stderr + ended.stdout;
}

test('a goal becomes a plan that runs, and an open assumption holds exactly its tasks', async () => {
  let arrived = 0;
  const tasks = [draftedTask(1), draftedTask(2), draftedTask(3, { dependsOn: ['2'] })];
  const it = await planning({
    files: { 'GUARDRAILS.md': '- Keep functions short.\n- In `web/`, label every input.\n' },
    roles: {
      async explorer() {
        arrived += 1;
        await expect.poll(() => arrived, PATIENTLY).toBe(3);
        return asking();
      },
      planner: () => drafted({ tasks, assumptions: [assumed(['2']), assumed(['1'], { ...FACT, id: 'A2' })] }),
    },
  });
  const output = await plan(it, 0, '--out', 'plan.md');
  expect(output).toMatch(/become assumptions[^]*Wrote plan.md: 3 tasks[^]*A1, task 2: [^]*greenlit run plan.md/);
  expect(it.turns().map(({ role }) => role)).toEqual(['explorer', 'explorer', 'explorer', 'planner']);
  for (const { prompt } of it.turns()) expect(prompt).toMatch(/"plane"[^]*functions short[^]*Add words[^]*every input/);
  expect(it.turns().at(-1).prompt).toMatch(/\(A: src\/greet.js:1\)[^]*export const greet[^]*A1: Which words/);
  expect(fileOf(it)).toMatch(/no conflicts[^]*words may change[^]*plane A: src\/greet.js:1[^]*returns "w3"/);
  expect(it.git('status', '--short')).toBe('?? plan.md');
  expect(it.git('branch', '--list', 'greenlit/*')).toBe('');

  const checked = await it.greenlit('check', 'plan.md', '--json');
  expect(checked.code).toBe(0);
  expect(JSON.parse(checked.stdout).tasks.map(({ dependsOn }) => dependsOn)).toEqual([[], [], ['2']]);

  expect(await it.run(3)).toContain('open assumption. A1: The service accepts w2 Risk: It would refuse the word');
  expect(await it.states()).toEqual(['landed', 'waiting', 'pending']);
  expect(it.turns({ task: '2' })).toEqual([]);
  await it.greenlit('answer', '2', 'It does');
  await it.run(0);
  expect(it.turns({ task: '2' })[0].prompt).toContain('Answer: It does');
});

test('no file is replaced', async () => {
  const it = await planning({ files: { 'docs/plans/words.md': 'Mine\n' } });
  expect(await plan(it, 2, '--out', 'docs/plans/words.md')).toContain('never replaces a file');
  expect(it.turns()).toEqual([]);
  await plan(it, 0);
  await plan(it, 0);
  expect(readdirSync(join(it.root, 'docs/plans')).sort()).toEqual(['words-2.md', 'words.md']);
  expect(fileOf(it, 'docs/plans/words.md')).toBe('Mine\n');
  expect(it.turns()).toHaveLength(4);
});

test('a budget and a stop pause planning, and no finished turn is paid for again', async () => {
  const it = await planning({
    roles: {
      explorer: () => ({ claims: [FACT], usage: { costUsd: 0.5 } }),
      planner: ({ nth }) => (nth === 1 ? new Promise(() => {}) : undefined),
    },
  });
  expect(await plan(it, 3, '--budget', '1')).toContain('$1.50 so far');
  await plan(it, 3, '--budget', '1');
  expect(it.turns({ role: 'planner' })).toEqual([]);

  const running = it.start('plan', GOAL);
  await expect.poll(() => it.turns({ role: 'planner' }), PATIENTLY).toHaveLength(1);
  expect(await plan(it, 2)).toContain('already being planned');
  await it.greenlit('stop');
  expect((await running.ended).code).toBe(130);

  await it.greenlit('clean');
  it.commit({ 'later.txt': 'HEAD moves on\n' });
  const { stdout } = await it.greenlit('plan', GOAL, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ state: 'written', approved: false, tasks: 1, costUsd: 1.5 });
  expect(it.turns({ role: 'explorer' })).toHaveLength(3);
  await it.greenlit('clean');
  expect(readdirSync(join(it.root, '.git/greenlit/planning'))).toEqual([]);
});

test('an explorer that edits, leaves a claim untagged or cites nothing real is not believed', async () => {
  const lie = { ...FACT, text: 'A LIE' };
  const explorer = ({ prompt, write }) => {
    if (prompt.includes('# explorer: effects')) return { claims: [{ text: lie.text, evidence: lie.evidence }] };
    if (prompt.includes('# explorer: tests')) return { claims: [{ ...lie, evidence: 'src/greet.js:99' }] };
    write({ 'src/greet.js': 'changed' });
    return { claims: [lie] };
  };
  const it = await planning({ roles: { explorer } });
  const output = await plan(it, 0);
  for (const reason of ['It changed src/greet.js', 'claims.0.plane', 'ends at line 1'])
    expect(output).toContain(reason);
  expect(it.turns({ role: 'explorer' })).toHaveLength(9);
  expect(it.turns({ role: 'planner' })[0].prompt).not.toContain('A LIE');
  expect(fileOf(it, 'src/greet.js')).toContain('hello');
});

test('a planner that edits, drops an assumption or invents its proof gets no plan written', async () => {
  const planner = ({ nth, write, read }) => {
    expect(read('notes.md')).toBeUndefined();
    if (nth === 1) write({ 'notes.md': 'Mine' });
    if (nth === 3) return drafted({ assumptions: [assumed(['1'], { plane: 'B', evidence: 'https://a.invalid/x' })] });
    return drafted({ assumptions: nth === 2 ? [] : [assumed(['1'])] });
  };
  const it = await planning({ roles: { explorer: asking, planner } });
  expect(await plan(it, 1)).toMatch(/changed notes.md[^]*A1 is missing[^]*not among the facts/);
  expect(it.git('status', '--short')).toBe('');
  await plan(it, 0);
  expect(it.turns({ role: 'explorer' })).toHaveLength(3);
});

test('a researcher counts only where it cites what is allowed', async () => {
  const cite = (evidence) => ({ answers: [{ question: 1, text: 'Any word.', plane: 'B', evidence }] });
  const good = 'http://127.0.0.1:9/docs/words';
  const it = await planning({
    files: { 'MCP_POLICY.md': '## Allowed\n\n- http://127.0.0.1:9/docs\n' },
    roles: {
      explorer: asking,
      researcher({ nth, read }) {
        expect(read('src/greet.js')).toBeUndefined();
        return cite([`${good} and http://127.0.0.1:9/docs/../blog`, 'I remember it', good][nth - 1]);
      },
      planner: () => drafted({ assumptions: [assumed(['1'], { plane: 'B', evidence: good })] }),
    },
  });
  expect(await plan(it, 0, '--out', 'plan.md')).toMatch(/blog, which is not allowed[^]*needs an address/);
  expect(fileOf(it)).toContain(`Any word. (plane B: ${good})`);
  expect(fileOf(it)).not.toContain('Open assumption');
});
