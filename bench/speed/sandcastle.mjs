// The peer that greenlit is timed against. It is installed for each measurement, and is no dependency of the package.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { project, timed } from './project.mjs';

const PACKAGE = '@ai-hero/sandcastle';
const VERSION = '0.13.0';
const DRIVER = fileURLToPath(new URL('sandcastle-driver.mjs', import.meta.url));

/** The wall time of a whole process, as for greenlit. `tasks` are `{ id, needs }`. */
export async function sandcastleSeconds({ tasks, writeSeconds, reviewSeconds }) {
  const { scratch, root, env, git, remove } = project({ tasks, files: { '.gitignore': '.sandcastle/\n' } });
  try {
    const prefix = join(scratch, 'peer');
    const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
    execFileSync('npm', ['install', '--prefix', prefix, ...quietly, `${PACKAGE}@${VERSION}`], { stdio: 'pipe' });
    const job = { installed: join(prefix, 'node_modules', PACKAGE), scratch, tasks, writeSeconds, reviewSeconds };
    const { seconds } = await timed([process.execPath, DRIVER, JSON.stringify(job)], { cwd: root, env });

    const landed = new Set(git('ls-tree', '-r', '--name-only', 'main').split('\n'));
    const missing = tasks.filter(({ id }) => !landed.has(`src/t${id}`) || !landed.has(`checks/t${id}`));
    if (missing.length > 0) throw new Error(`sandcastle did not land tasks ${missing.map(({ id }) => id).join(', ')}.`);
    await timed(['sh', 'test.sh'], { cwd: root, env });
    return seconds;
  } finally {
    remove();
  }
}
