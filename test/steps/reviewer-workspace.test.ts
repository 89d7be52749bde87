import { expect, test } from 'vitest';
import { isolatedRepository } from '../git/open.ts';
import { writeFiles } from '../support/scratch.ts';
import { openPool } from '../workspaces/open.ts';

test("one reviewer's build output is not blamed on the next", async () => {
  const repository = isolatedRepository({ 'Cargo.toml': '', '.gitignore': 'target\n' });
  const workspace = await (await openPool(repository)).checkedOut('reviewer', 'first');
  writeFiles(workspace.path, { 'target/debug/app': 'built' });
  expect(await workspace.changesSince(repository.base)).toEqual(['target']);

  await workspace.checkout(repository.base);
  expect(await workspace.changesSince(repository.base)).toEqual([]);
});
