// npm run bench:dashboard. How long the page takes to open a run of 1,000 tasks.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Database from 'libsql';
import { chromium } from 'playwright-core';

const TASKS = 1000;
const TRIES = 7;
const bin = resolve(process.env.GREENLIT_BIN ?? 'dist/greenlit.js');
const scratch = mkdtempSync(join(tmpdir(), 'greenlit-bench-'));

/** The demo's journal, with its three tasks' events repeated under new ids. Each three need the three before. */
function enlarge(file) {
  const database = new Database(file);
  const rows = database.prepare("SELECT epoch, at, body FROM entries WHERE kind != 'completion' ORDER BY seq").all();
  const events = rows.map(({ at, body }) => ({ at, event: JSON.parse(body) }));
  const [planned] = events;
  const samples = planned.event.tasks;
  const length = events.at(-1).at - planned.at;
  const insert = database.prepare("INSERT INTO entries (epoch, at, kind, body) VALUES (?, ?, 'note', ?)");
  let total = 0;
  const add = (at, event) => (total += insert.run(rows[0].epoch, at, JSON.stringify(event)).changes);
  const tasks = Array.from({ length: TASKS }, (_, n) => ({
    id: String(n + 1),
    title: samples[n % 3].title,
    needs: n < 3 ? [] : [{ id: String(n - 2), reason: 'changes the same file' }],
  }));
  database.exec('BEGIN; DELETE FROM entries');
  add(planned.at, { ...planned.event, tasks });
  for (let first = 0; first < TASKS; first += 3) {
    for (const { at, event } of events) {
      const id = first + Number(event.task);
      const turn = event.turn && `${event.turn}-${id}`;
      if (id <= TASKS) add(at + (first / 3) * length, { ...event, task: String(id), turn });
    }
  }
  add(planned.at + Math.ceil(TASKS / 3) * length, events.at(-1).event);
  database.exec('COMMIT');
  database.close();
  return total;
}

/** User and system time, which Linux counts in hundredths of a second. */
function processorMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13);
  return (Number(user) + Number(system)) * 10;
}

execFileSync(process.execPath, [bin, 'demo'], { env: { ...process.env, TMPDIR: scratch }, stdio: 'ignore' });
const demo = readdirSync(scratch).find((name) => name.startsWith('greenlit-demo-'));
const cwd = join(scratch, demo, 'split-the-bill');
const events = enlarge(join(cwd, '.git/greenlit/runs/plan/journal.db'));

const ui = spawn(process.execPath, [bin, 'ui'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
try {
  const [address] = /http\S+/.exec(await once(ui.stdout, 'data'));
  const times = { 'On the clock': [], 'Processor, server': [], 'Processor, page': [] };
  for (let n = 0; n < TRIES; n++) {
    const page = await browser.newPage();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const before = processorMs(ui.pid);
    await page.goto(address);
    const drawn = await page.waitForFunction(
      () => document.querySelector('.node') && new Promise((done) => setTimeout(() => done(performance.now()))),
    );
    const { metrics } = await devtools.send('Performance.getMetrics');
    times['On the clock'].push(await drawn.jsonValue());
    times['Processor, server'].push(processorMs(ui.pid) - before);
    times['Processor, page'].push(metrics.find(({ name }) => name === 'TaskDuration').value * 1000);
    await page.close();
  }
  console.log(`${TASKS} tasks, ${events} events, load average ${loadavg()[0].toFixed(1)}`);
  for (const [name, all] of Object.entries(times)) {
    const sorted = all.map(Math.round).sort((a, b) => a - b);
    console.log(`${name}: median ${sorted[TRIES >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
  }
} finally {
  await browser.close();
  ui.kill();
  rmSync(scratch, { recursive: true, force: true });
}
