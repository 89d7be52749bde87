// The eight-task project that the benchmark runs, in a temp folder with a home of its own.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const NEEDS = { 1: [], 2: [], 3: [], 4: [1], 5: [2, 3], 6: [], 7: [4, 6], 8: [5, 7] };
const AGENT = fileURLToPath(new URL('agent.mjs', import.meta.url));

const task = ([id, needs]) =>
  `### Task ${id}: Add part ${id}\n\nDepends on: ${needs.map((need) => `Task ${need}`).join(', ') || 'none'}\n\n` +
  `Files:\n- Create: \`src/part${id}.js\`\n\nExport \`part()\`, which returns ${id}.\n`;

export function createProject() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'greenlit-chaos-')));
  const [root, home, ledger] = ['project', 'home', 'finished-turns'].map((name) => join(scratch, name));
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home };
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const files = {
    'package.json': '{ "type": "module" }\n',
    'test/start.test.js': "import { test } from 'node:test';\ntest('starts', () => {});\n",
    'plan.md': `# Parts\n\n${Object.entries(NEEDS).map(task).join('\n')}`,
    // The ledger is named in the environment, so that every copy of the project has the same tree.
    'greenlit.yaml': JSON.stringify({
      agents: { scripted: { type: 'command', command: [process.execPath, AGENT] } },
      roles: { default: 'scripted' },
      test: 'node --test',
    }),
  };
  mkdirSync(home);
  mkdirSync(join(root, 'test'), { recursive: true });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  git('init', '-qb', 'main');
  git('config', 'user.name', 'Benchmark');
  git('config', 'user.email', 'benchmark@example.invalid');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  return { scratch, root, ledger, git, env: { ...env, CHAOS_LEDGER: ledger } };
}
