// A repository whose agent and tests cost next to nothing, so that what is left is the engine and the stated latencies.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BIN = resolve(
  process.env.GREENLIT_BIN ?? fileURLToPath(new URL('../../dist/greenlit.js', import.meta.url)),
);
const AGENT = fileURLToPath(new URL('agent.sh', import.meta.url));

/** A real suite in one process: each file in checks/ holds the first line that its namesake in src/ must have. */
const SUITE = `echo 'TAP version 13'; n=0; code=0
for check in checks/*; do
  n=$((n + 1)); name=\${check#checks/}; read -r want <"$check"; read -r got <"src/$name"
  if [ "$want" = "$got" ]; then echo "ok $n - $name"; else echo "not ok $n - $name"; code=1; fi
done
echo "1..$n"; exit $code
`;

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** `tasks` are `{ id, needs }`. */
export const planOf = (tasks) =>
  `# Benchmark\n\n${tasks
    .map(
      ({ id, needs }) =>
        `### Task ${id}: Write part ${id}\n\nDepends on: ${needs.join(', ') || 'none'}\n\n- [ ] Write it.\n`,
    )
    .join('\n')}`;

export const graph = (count, needsOf) =>
  Array.from({ length: count }, (_, at) => ({ id: String(at + 1), needs: needsOf(at + 1).map(String) }));

export function project({ tasks, latencies = [0, 0, 0], sentBack = [], config = {}, files = {} }) {
  const scratch = mkdtempSync(join(tmpdir(), 'greenlit-bench-'));
  const root = join(scratch, 'repository');
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: join(scratch, 'home'), NO_COLOR: '1' };
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity }).trim();
  const command = ['sh', AGENT, ...latencies.map(String), sentBack.join(',') || '-'];
  const settings = {
    agents: { scripted: { type: 'command', command } },
    roles: { default: 'scripted' },
    test: 'sh test.sh',
    ...config,
  };
  writeFiles(env.HOME, {
    '.gitconfig': '[user]\n\tname = Benchmark\n\temail = bench@example.invalid\n[gc]\n\tauto = 0\n',
  });
  writeFiles(root, {
    'test.sh': SUITE,
    'checks/base': 'base\n',
    'src/base': 'base\n',
    'plan.md': planOf(tasks),
    'greenlit.yaml': JSON.stringify(settings),
    ...files,
  });
  git('init', '-qb', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  return {
    scratch,
    root,
    env,
    git,
    greenlit: (...args) => timed([process.execPath, BIN, ...args], { cwd: root, env }),
    remove: () => rmSync(scratch, { recursive: true, force: true }),
  };
}

/** Runs a command that must succeed. Memory is its own process's peak, on Linux. */
export async function timed([program, ...args], options) {
  const began = performance.now();
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  let megabytes;
  const sampler = setInterval(() => (megabytes = peakMegabytes(child.pid) ?? megabytes), 250);
  const [code] = await once(child, 'close');
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}:\n${(output.stderr + output.stdout).slice(-2000)}`);
  return { seconds: (performance.now() - began) / 1000, megabytes, ...output };
}

function peakMegabytes(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  } catch {
    return undefined;
  }
}
