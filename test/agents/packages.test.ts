import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { registryHosts } from '../../src/agents/registries.ts';
import { packageCaches } from '../../src/containment/caches.ts';
import { bareEnv, scratchFolder, writeFiles } from '../support/scratch.ts';

test("the hosts that the user's settings name are allowed, and nothing else in those settings", async () => {
  const home = scratchFolder();
  writeFiles(home, {
    'project/.npmrc': '@team:registry=https://me:secret@team.test:8443/npm/\n',
    '.npmrc': 'registry = https://npm.test\n; registry=https://old.test\ninit-author-url=https://blog.test\n',
    '.config/pip/pip.conf': '[global]\nextra-index-url =\n  https://one.test/simple\n  https://two.test/simple\n',
  });
  const env = { ...bareEnv(home), GOPROXY: 'https://go.test,direct', SITE: 'https://site.test' };
  const named = (await registryHosts(join(home, 'project'), env)).filter((host) => host.includes('.test'));
  expect(named).toEqual(['npm.test', 'team.test', 'one.test', 'two.test', 'go.test']);
});

test("with no settings, npm's own default is allowed", async () => {
  const home = scratchFolder();
  const [asked, unasked] = await Promise.all(
    [bareEnv(home), { HOME: home, PATH: home }].map((env) => registryHosts(home, env)),
  );
  expect(asked.filter((host) => !unasked.includes(host))).toEqual([expect.stringContaining('npm')]);
});

test('caches exist, follow their variables, and never hold the folder of the workspaces', () => {
  const home = scratchFolder();
  const caches = packageCaches({ HOME: home, npm_config_cache: join(home, 'elsewhere') });
  expect(caches).toContain(join(home, 'elsewhere'));
  expect(caches.filter((folder) => !existsSync(folder))).toEqual([]);
  expect(caches.filter((folder) => join(home, '.cache/greenlit').startsWith(folder))).toEqual([]);
});
