import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { drive } from '../../src/drivers/embedded/drive.ts';
import { Journal } from '../../src/drivers/embedded/journal.ts';
import { replay } from '../../src/drivers/embedded/replay.ts';

async function run(workflow, steps) {
  const journal = new Journal(':memory:');
  journal.beginEpoch({}, { type: 'planned' });
  const options = { journal, steps, signal: new AbortController().signal, onProgress() {}, awaitsPerson: () => false };
  return { journal, stop: await drive(await replay(workflow, journal), options) };
}

const announcing = (key, message) => async (steps) => {
  await steps.start('echo', key, 1);
  steps.emit({ type: 'notice', message });
  return 'ended';
};

test('replay gives up on a workflow that asks or decides differently', async () => {
  const { journal } = await run(announcing('a', 'Hello'), { echo: async (input) => input });
  expect((await replay(announcing('a', 'Hello'), journal)).outcome).toEqual({ result: 'ended' });
  expect(await replay(announcing('b', 'Hello'), journal)).toBeUndefined();
  expect(await replay(announcing('a', 'Bye'), journal)).toBeUndefined();
});

test('a step that throws stays unfinished while the others end', async () => {
  const fault = new Error('No disk');
  const workflow = (steps) => Promise.all([steps.start('broken', 'a'), steps.start('slow', 'b')]);
  const { journal, stop } = await run(workflow, { broken: () => Promise.reject(fault), slow: () => sleep(5, true) });
  expect(stop).toEqual({ faults: [fault] });
  expect([...(await replay(workflow, journal)).requests.keys()]).toEqual(['a']);
});

test('a step waits for every cancelled step with its key, and one cancelled meanwhile never starts', async () => {
  const log = [];
  let resolve;
  const restarted = new Promise((done) => (resolve = done));
  const workflow = async (steps) => {
    for (const nth of [1, 2]) {
      void steps.start('work', 'same', nth);
      await steps.start('tick', 'tick');
      steps.cancel('same');
    }
    resolve();
    return steps.start('work', 'same', 3);
  };
  const work = async (nth) => {
    log.push(`start ${nth}`);
    await restarted.then(() => sleep(5));
    log.push(`end ${nth}`);
    return nth;
  };
  expect((await run(workflow, { work, tick: async () => true })).stop).toEqual({ result: 3 });
  expect(log).toEqual(['start 1', 'end 1', 'start 3', 'end 3']);
});
