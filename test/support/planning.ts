import { world } from './world.ts';

export const QUESTION = 'Which words does the service accept?';
export const FACT = { text: 'greet() returns hello', plane: 'A', evidence: 'src/greet.js:1' };

export const draftedTask = (id, changes = {}) => ({
  id: String(id),
  title: `Add word ${id}`,
  description: 'Export `word()`.',
  files: [
    { path: `src/w${id}.js`, action: 'create' },
    { path: `test/w${id}.test.js`, action: 'test' },
  ],
  dependsOn: [],
  behaviours: [`word() returns "w${id}"`],
  ...changes,
});

export const drafted = (changes = {}) => ({
  title: 'Words',
  approach: 'One module for each word.',
  tasks: [draftedTask(1)],
  assumptions: [],
  tradeOffs: ['More files, and no conflicts'],
  risks: ['The words may change'],
  ...changes,
});

export const assumed = (tasks, changes = {}) => ({
  id: 'A1',
  text: 'The service accepts w2',
  plane: 'C',
  evidence: 'It would refuse the word',
  tasks,
  ...changes,
});

/** A world with no plan yet. A role that `roles` has no reply for does honest work. */
export function planning({ roles = {}, files, ...options } = {}) {
  const usual = { explorer: { claims: [FACT] }, planner: drafted() };
  return world({
    ...options,
    files: { 'plan.md': null, ...files },
    agent: async (turn) => (await roles[turn.role]?.(turn)) ?? usual[turn.role],
  });
}
