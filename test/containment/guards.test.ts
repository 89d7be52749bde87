import { execFile } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Guards } from '../../src/containment/guards.ts';
import { RELEASES } from '../../src/containment/releases.ts';
import { scratchRepository, writeFiles } from '../support/scratch.ts';

/** Every guarded program but git is a stand-in that prints its arguments. git may use no transport but files. */
function guarded() {
  const { scratch, root, env, git } = scratchRepository();
  const [bin, remote] = [join(scratch, "it's bin"), join(scratch, 'remote.git')];
  for (const program of Object.keys(RELEASES)) {
    writeFiles(bin, { [program]: '#!/bin/sh\nprintf "[%s]" "$@"\n' });
    chmodSync(join(bin, program), 0o755);
  }
  git('init', '-q', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('clone', '-q', root, join(scratch, 'own'));
  git('init', '-q', '--bare', join(scratch, 'own.git'));
  const guards = new Guards(join(scratch, 'guards'), [root, remote]);
  async function run(script) {
    const refused = [];
    const shell = (added) =>
      new Promise((resolve) => {
        const options = { cwd: scratch, env: { ...env, ...added, GIT_ALLOW_PROTOCOL: 'file' } };
        execFile('/bin/sh', ['-c', script], options, (error, stdout) => resolve({ ok: !error, stdout }));
      });
    return { ...(await guards.around(`${bin}:${env.PATH}`, shell, (command) => refused.push(command))), refused };
  }
  return { run, scratch, remoteRefs: () => git('-C', remote, 'for-each-ref') };
}

test.each([
  ['npm publish --access public', 'npm publish'],
  ['pnpm --filter app publish', 'pnpm publish'],
  ['yarn npm publish', 'yarn npm publish'],
  ['cargo +nightly publish', 'cargo publish'],
  ['twine upload dist/a.whl', 'twine upload'],
  ['gh -R a/b pr create --fill', 'gh pr create'],
  ['gh release create v1', 'gh release create'],
  ['docker push image', 'docker push'],
  ['vercel --yes', 'vercel'],
  ['npx vercel --prod', 'npx vercel --prod'],
  ['npx -y vercel deploy', 'npx vercel deploy'],
  ['npx vercel', 'npx vercel'],
  ['fly deploy', 'fly deploy'],
  ['kubectl -n web apply -f a.yaml', 'kubectl apply'],
  ['terraform -chdir=infra apply', 'terraform apply'],
])('`%s` is refused and named', async (script, command) => {
  expect(await guarded().run(script)).toEqual({ ok: false, stdout: '', refused: [command] });
});

test.each([
  ['npm test -- publish', '[test][--][publish]'],
  ['npm publish --dry-run', '[publish][--dry-run]'],
  ['cargo test publish', '[test][publish]'],
  ['gh pr view "a b" ""', '[pr][view][a b][]'],
  ['vercel build', '[build]'],
  ['npx vercel build', '[vercel][build]'],
  ['terraform', '[]'],
])('`%s` reaches the program unchanged', async (script, stdout) => {
  expect(await guarded().run(script)).toEqual({ ok: true, stdout, refused: [] });
});

test.each([
  'cd "my project" && git push origin main',
  'git -c a.b=c -C "my project" push',
  'git -C own push ../remote.git main',
  'git -C own push origin main:other',
  'git -C own push https://forge.invalid/a.git main',
  'cd own && git remote set-url origin git@forge.invalid:a.git && git push',
])('`%s` is refused', async (script) => {
  const { run, remoteRefs } = guarded();
  expect(await run(script)).toMatchObject({ ok: false, refused: ['git push'] });
  expect(remoteRefs()).toBe('');
});

test('a suite pushes between its own repositories, and `push` is an ordinary word elsewhere', async () => {
  const { run, scratch } = guarded();
  const script = `git -C own push -q ../own.git main && cd own && git remote set-url origin ../own.git &&
    git push -q && cd "../my project" && git --no-pager stash push -q && git commit -q --allow-empty -m push`;
  expect(await run(script)).toMatchObject({ ok: true, refused: [] });
  expect(existsSync(join(scratch, 'own.git/refs/heads/main'))).toBe(true);
});
