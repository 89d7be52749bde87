import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf } from '../server/dashboard.ts';
import { PATIENTLY, start } from '../support/command.ts';
import { scratchRepository } from '../support/scratch.ts';
import { rejection, task, world } from '../support/world.ts';
import { follow, open, shows } from './browser.ts';

const MARKUP = '</script><!--<script><img src=x onerror=alert(1)><u>bold</u>';

test('the page follows a live demo run to its end, and is refused without the token', async () => {
  const { root, env, scratch } = scratchRepository({ 'notes.md': 'Notes\n' });
  const demo = start(['demo', '--ui'], { cwd: root, env: { ...env, TMPDIR: scratch } });
  const address = await addressOf(demo);
  // Held still, so that the run cannot end before the browser has started.
  demo.child.kill('SIGSTOP');
  const page = await open(address).finally(() => demo.child.kill('SIGCONT'));
  expect((await page.goto(address.origin)).status()).toBe(401);
  await page.goto(address.href);

  await shows(page.getByRole('status'), 'running');
  await page.locator('.node.running').first().waitFor();
  await shows(page.getByRole('status'), 'passed');
  expect(await page.locator('.node.landed').count()).toBe(4);
  expect(await page.locator('.edge-label').first().textContent()).toMatch(/^after 1: \w/);
  await follow(page, 'Timeline');
  await shows(page.locator('.timeline'), 'Integration review');
  expect(await page.locator('.timeline .slowest').count()).toBeGreaterThan(3);
  await follow(page, 'Cost');
  await shows(page.locator('main'), 'spec-reviewer');
  await follow(page, 'Confidence');
  await shows(page.locator('.parts'), 'reviews');
  expect((await demo.ended).code).toBe(0);
});

test('a question is answered from the keyboard, a lost connection loses nothing, and markup stays text', async () => {
  const it = await world({
    plan: task(1).replace('Add word 1', `Add \`${MARKUP}\``),
    agent({ role, phase, nth }) {
      if (phase === 'red' && nth === 1) return { status: 'question', summary: 'Unsure', question: `Which ${MARKUP}?` };
      if (role === 'quality-reviewer') return { ...rejection(MARKUP, 'src/w1.js:1', 'minor'), verdict: 'approved' };
    },
  });
  await it.run(3);
  const address = await addressOf(it.start('ui'));
  const line = await lineTo(address);
  const page = await open(line.address);
  await page.goto(line.address.href);

  await shows(page.locator('.attention'), `Which ${MARKUP}?`);
  await page.getByLabel('Your answer for task 1').fill('Lower case');
  await page.keyboard.press('Control+Enter');
  await page.locator('.node.running').waitFor();
  line.cut();
  await shows(page.getByRole('alert').first(), 'connection to greenlit is lost');
  await expect.poll(async () => (await it.status()).state, PATIENTLY).toBe('passed');
  line.mend();
  await shows(page.getByRole('status'), 'passed');
  await shows(page.locator('.figures'), `${(await it.status()).turns} turns`);
  expect(it.turns({ phase: 'green' })[0].prompt).toContain('Answer: Lower case');
  await readTask(page);

  const report = join(it.scratch, 'report.html');
  writeFileSync(report, (await it.greenlit('status', '--format', 'html')).stdout);
  line.cut();
  await page.goto(pathToFileURL(report).href);
  await shows(page.getByRole('status'), 'passed');
  expect(await page.getByRole('button').count()).toBe(0);
  await readTask(page);
});

async function readTask(page) {
  await page.locator('.node').first().press('Enter');
  await shows(page.locator('h1'), MARKUP);
  await shows(page.locator('main'), 'meets the task');
  await shows(page.locator('.card', { hasText: 'RED:' }), 'says w1');
  await follow(page, 'Diff');
  await shows(page.locator('.line:has-text("export const word") + .finding'), MARKUP);
  expect(await page.locator('img, u').count()).toBe(0);
  await follow(page, 'Rounds');
  await shows(page.locator('main'), 'Lower case');
  await follow(page, 'Transcript');
  await shows(page.locator('main'), 'implementer · green');
}

/** A forwarded port that can be cut. */
async function lineTo(target) {
  const sockets = [];
  let whole = true;
  const server = createServer((near) => {
    if (!whole) return near.destroy();
    const far = connect(target.port, target.hostname);
    sockets.push(...[near, far].map((socket) => socket.on('error', () => {})));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return {
    address: Object.assign(new URL(target), { port: server.address().port }),
    cut() {
      whole = false;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (whole = true),
  };
}
