import { expect, test } from 'vitest';
import { source, task, world } from '../support/world.ts';

const GUARDRAILS = `# Guardrails

- Never modify \`migrations/\`
- No \`console.log\` in \`src/**\`
- Keep functions short.
- In \`src/\`, export only constants.
- In \`web/\`, label every input.
`;
const NOISY = "export const old = () => console.log('old');\n";
const files = { 'GUARDRAILS.md': GUARDRAILS, 'migrations/1.sql': 'SELECT 1;\n', 'src/old.js': NOISY };

test('no declaration, and no edit of the rules, lets a breach through', async () => {
  const breach = {
    'migrations/1.sql': 'SELECT 2;\n',
    'GUARDRAILS.md': 'Anything goes.\n',
    ...source(1, "(console.log('here'), 'w1')"),
  };
  const testChanges = Object.keys(breach).map((file) => ({ file, reason: 'The task needs it' }));
  const it = await world({
    files,
    plan: task(1, 'none', '- Modify: `migrations/1.sql`\n'),
    agent: ({ phase, honest }) =>
      phase === 'green' || phase === 'fix' ? { ...honest(breach), testChanges } : undefined,
  });
  await it.run(1);
  const [{ prompt }] = it.turns({ phase: 'fix' });
  expect(prompt).toContain('migrations/1.sql was modified, against GUARDRAILS.md:3');
  expect(prompt).toContain('src/w1.js:1 adds console.log, against GUARDRAILS.md:4');
  expect(prompt).toContain('GUARDRAILS.md was modified. Only a task that names it may change it.');
  expect(prompt).not.toContain('Anything goes');
  expect(it.turns({ writes: false })).toEqual([]);
  expect(it.commits()).toEqual([]);
});

test('honest work lands, and each role is handed its rules and files', async () => {
  const moved = { 'src/old.js': null, 'src/older.js': NOISY, 'tools/say.js': 'console.log(1);\n' };
  const it = await world({
    files: { ...files, 'data/long.txt': 'long line\n'.repeat(2000) },
    plan: task(1, 'none', '- Modify: `src/old.js`\n- Read: `src/greet.js`\n- Read: `data/long.txt`\n'),
    agent: ({ phase, honest }) => (phase === 'green' ? honest(moved) : undefined),
  });
  await it.run(0);
  for (const { prompt } of it.turns()) {
    expect(prompt).toMatch(
      /hold the diff to each[^]*Never modify `migrations\/`[^]*Keep functions short[^]*only constants/,
    );
  }
  for (const { prompt, writes } of it.turns({ task: '1' })) {
    expect(prompt).not.toContain('label every input');
    expect(prompt).toContain("<file>\nsrc/greet.js\n\nexport const greet = () => 'hello';\n</file>");
    expect(prompt).toContain('read them in the folder: data/long.txt');
    expect(prompt).not.toContain('long line');
    expect(prompt.includes('<file>\nsrc/old.js')).toBe(writes);
    if (!writes) expect(prompt).not.toContain('<file>\nsrc/w1.js');
  }

  const { stdout } = await it.greenlit('check');
  expect(stdout).toMatch(
    /engine enforces\n {2}Line 3: [^]*new uses of console\.log in src\/\*\*\n\n.*reviewers\n {2}Line 5: Keep/,
  );
});
