import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { rejection, task, world } from '../support/world.ts';

test('notify hears of a question and of each end, with the text as text, and its failure stops nothing', async () => {
  const heard = join(scratchFolder(), 'heard');
  const question = 'Is `touch x` "$(safe)"?';
  const it = await world({
    config: { notify: `echo "$GREENLIT_EVENT $GREENLIT_TASK: $GREENLIT_MESSAGE" >> ${heard}; exit 4` },
    agent: ({ phase, nth }) =>
      phase === 'red' && nth === 1 ? { status: 'question', summary: 'Unsure', question } : undefined,
  });
  await it.run(3);
  await it.greenlit('answer', '1', 'Yes');
  expect(await it.run(0)).toContain('The notify command exited 4');
  expect(readFileSync(heard, 'utf8').trim().split('\n').sort()).toEqual([
    'passed : Words: passed, 1 of 1 landed.',
    'paused : Words: paused, 0 of 1 landed. A question needs your answer.',
    `question 1: ${question}`,
  ]);
});

test("the pull request's description has the proof, what is open and what is left, and no markup of an agent's", async () => {
  const markup = '<img src=x> [link](https://example.com) | @someone\n# Heading';
  const it = await world({
    plan: `${task(1)}- [ ] Deploy to production\n\n${task(2)}`,
    config: { limits: { rounds: 0 } },
    agent: ({ role, task: id }) =>
      role === 'quality-reviewer'
        ? rejection(markup, `src/w${id}.js:1`, id === '1' ? 'minor' : 'important')
        : undefined,
  });
  await it.run(1);
  const { stdout } = await it.greenlit('status', '--format', 'md');
  expect(stdout).toContain('The run **failed**, with 1 of 2 tasks landed.');
  expect(stdout).toContain(`| 1 | Add word 1 | ${it.commits()[0].slice(0, 7)} |`);
  expect(stdout).toContain('Failed first, then passed: says w1 (test/w1.test.js)');
  expect(stdout).toMatch(/## Not landed\s+- task 2, Add word 2: failed[^]*## Open findings\s+- task 1, minor/);
  expect(stdout).toContain('- [ ] task 1: Deploy to production');
  const html = new MarkdownIt({ html: true }).render(stdout);
  expect(html).toContain('&lt;img src=x&gt;');
  expect(html).not.toMatch(/<img|<a |<h1>Heading|@someone/);
});
