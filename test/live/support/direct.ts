import { turnTaker, useOnlyEnv } from '../../agents/turns.ts';
import { liveMachine } from './machine.ts';

/** One adapter, with no engine. `play(actions, overrides)` takes a turn in which the model does just those things. */
export async function directAgent(type, files = {}) {
  let script = [];
  const machine = await liveMachine(type, files, () => script);
  useOnlyEnv(machine.env);
  const take = turnTaker({ type }, machine);
  async function play(actions, overrides) {
    script = actions;
    const before = machine.model.requests.length;
    const outcome = await take(overrides);
    const requests = machine.model.requests.slice(before);
    return { ...outcome, requests, results: requests.at(-1)?.results };
  }
  return { ...machine, play };
}
