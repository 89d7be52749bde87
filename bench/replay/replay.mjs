import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './git.mjs';

const AGENT = join(import.meta.dirname, 'agent.mjs');
const USUAL_SUITES = [
  ['package.json', { setup: 'npm install', test: 'npm test' }],
  ['go.mod', { test: 'go test ./...' }],
  ['Cargo.toml', { test: 'cargo test --workspace' }],
  ['.', { test: 'python3 -m pytest' }],
];

/** The plan names no file, because a named file would give the writer leave to change its tests. */
function planFor(message) {
  const quoted = message.replace(/^/gm, '    ');
  return `# Replay\n\n### Task 1: Make the change\n\nIts author describes it so:\n\n${quoted}\n`;
}

/** Runs the suite with no greenlit around it, so that a suite which only greenlit breaks counts against greenlit. */
function passesAlone({ clone, folder, env, settings }, commit) {
  const cwd = join(folder, 'alone');
  rmSync(cwd, { recursive: true, force: true });
  git(folder, 'clone', '--shared', '--no-checkout', clone, cwd);
  git(cwd, 'checkout', '--detach', commit);
  const [, usual] = USUAL_SUITES.find(([marker]) => existsSync(join(cwd, marker)));
  const commands = [settings.setup ?? usual.setup ?? 'true', settings.test ?? usual.test];
  return commands.every((command) => spawnSync(command, { cwd, env, shell: true, stdio: 'ignore' }).status === 0);
}

function runPlan({ bin, clone, folder, env, settings }, commit) {
  const plan = `replay-${commit}.md`;
  const notes = join(folder, `${commit}.route`);
  const agents = { script: { type: 'command', command: [process.execPath, AGENT, commit, notes] } };
  git(clone, 'checkout', '--force', '--detach', `${commit}^`);
  writeFileSync(join(clone, 'greenlit.yaml'), JSON.stringify({ ...settings, agents, roles: { default: 'script' } }));
  writeFileSync(join(clone, plan), planFor(git(clone, 'log', '-1', '--format=%B', commit)));
  const options = { cwd: clone, env, encoding: 'utf8', maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, 'run', plan, '--json'], options);
  rmSync(join(clone, plan));
  const events = (stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line));
  const route = existsSync(notes) ? readFileSync(notes, 'utf8') : 'not started';
  return { status, stderr, events, route };
}

/** The outcome is `landed`, `refused` or `not replayable`. The last two come with `why`. */
export function replay(place, commit) {
  const differences = (other) => git(place.clone, 'diff', '--name-status', other, commit).trim();
  if (!differences(`${commit}^`)) return { outcome: 'not replayable', why: 'It changes nothing.' };

  const { status, stderr, events, route } = runPlan(place, commit);
  const first = (type) => events.find((event) => event.type === type);
  const problems = first('sent-back')?.problems.map(({ from, text }) => `${from}: ${text}`);
  if (status === 0 && !problems) {
    const lost = differences(first('planned').branch);
    if (!lost) return { outcome: 'landed', route };
    return { outcome: 'refused', route, why: `What landed is not the commit's tree:\n${lost}` };
  }
  if (!passesAlone(place, `${commit}^`)) return { outcome: 'not replayable', why: "Its parent's suite is red." };
  if (!passesAlone(place, commit)) return { outcome: 'not replayable', why: 'Its suite is red.' };
  const ending = first('settled')?.settlement.reason ?? (stderr.trim() || JSON.stringify(events.at(-1)));
  return { outcome: 'refused', route, why: problems?.join('\n') ?? `Exit ${status}: ${ending}` };
}
