import { world } from './world.ts';

export const CRITERIA = ['word() returns "w1"', 'word() takes no argument'];

export const passing = (evidence = 'src/w1.js:1') => ({
  verdict: 'approved',
  criteria: ['AC1', 'AC2'].map((id) => ({ id, status: 'PASS', evidence })),
});

function honest({ role, phase }) {
  if (role === 'spec-freezer') return { criteria: CRITERIA.map((text) => ({ text })), nonGoals: ['Other words'] };
  if (phase === 'evidence') return { status: 'done', summary: 'Packed' };
  return role === 'verifier' ? passing() : undefined;
}

/** A `world` under the proof profile, whose agent also knows the proof loop's turns. */
export async function proofWorld({ agent = () => {}, config = {}, ...rest } = {}) {
  const project = await world({
    ...rest,
    config: { profile: 'proof', ...config },
    agent: async (turn) => (await agent(turn)) ?? honest(turn),
  });
  return {
    ...project,
    /** Runs the plan, and returns the proof that task 1 ended with. */
    async prove() {
      const { code, stdout, stderr } = await project.greenlit('run', 'plan.md', '--json');
      if (code !== 0) throw new Error(stderr);
      const events = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      return events.findLast(({ type, task }) => type === 'work' && task === '1').work.proof;
    },
  };
}
