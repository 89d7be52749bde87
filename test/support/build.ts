import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';

// Each test run builds a command of its own, so that it never tests a stale one or loses it to a rebuild.
// The folder is a sibling of dist/, where the command finds its dependencies and bundled files the same way.
export default function setup() {
  const folder = mkdtempSync(resolve('.dist-'));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    execFileSync('node_modules/.bin/tsdown', { env: { ...process.env, GREENLIT_DIST: folder }, stdio: 'inherit' });
  } catch (error) {
    remove();
    throw error;
  }
  process.env.GREENLIT_BIN = resolve(folder, 'greenlit.js');
  return remove;
}
