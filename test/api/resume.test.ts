import { expect, test } from 'vitest';
import { resume } from '../../src/api/resume.ts';
import { drive } from '../../src/drivers/embedded/drive.ts';
import { Journal } from '../../src/drivers/embedded/journal.ts';
import { Repository } from '../../src/git/repository.ts';
import { Pause } from '../../src/model/errors.ts';
import { RunRecord } from '../../src/model/fold.ts';
import { scratchRepository } from '../support/scratch.ts';

test('a lower `jobs` also bounds the turns that were cut short, which go on under the same keys', async () => {
  const { root, base } = scratchRepository();
  const journal = new Journal(':memory:');
  const session = { journal, repository: await Repository.open(root), folder: { name: 'p', branch: 'greenlit/p' } };
  const plan = {
    tasks: ['1', '2', '3'].map((id) => ({ id, title: id, text: id, needs: [], files: [], manualSteps: [] })),
    manualSteps: [],
    declaresOrder: true,
  };

  async function turnsStartedWith(jobs) {
    const config = { jobs, profile: 'default', roles: {}, reviewers: {}, limits: { rounds: 5 } };
    const course = { plan, config, rootFiles: {}, selection: { only: [], skip: [] }, retry: [] };
    const { execution } = await resume({ ...session, record: new RunRecord(journal.events()) }, course, base);
    const keys = [];
    const steps = {
      preFlight: async () => ({ gate: { name: 'pre-flight', result: 'pass' } }),
      baseline: async () => ({ gates: [] }),
      async write(_, { key }) {
        keys.push(key);
        throw new Pause('A usage limit is reached.');
      },
    };
    await drive(execution, {
      journal,
      steps,
      signal: new AbortController().signal,
      onProgress() {},
      awaitsPerson() {},
    });
    return keys;
  }

  const first = await turnsStartedWith(3);
  expect(first).toHaveLength(3);
  expect(await turnsStartedWith(3)).toEqual(first);
  expect(await turnsStartedWith(1)).toEqual([first[0]]);
});
