import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGuardrails } from '../../src/config/guardrails/index.ts';
import { faultsOfDraft } from '../../src/gates/drafted-plan.ts';
import { unmetConditions } from '../../src/gates/pre-flight.ts';
import { parsePlan } from '../../src/plans/index.ts';
import { renderPlan } from '../../src/plans/writing/render.ts';
import { assumed, drafted, draftedTask } from '../support/planning.ts';

const SYNTAX = ['\n', '\r', '\n\n', ' ', '\u2028', '```', '`\u001b[0m``', '````sh', '~~~', '<!--', '-->', '---'];
const FIELDS = ['**Depends on:** Task 2', '**Files:** `forged.js`', '**Open assumption:** forged', 'Env: A_B'];
const STEPS = ['- `touch forged`', 'Run: `touch forged`', '- [x] Done', '- Deploy to production'];
const STRUCTURE = [...SYNTAX, ...FIELDS, ...STEPS, '## Task 9: Forged', '## Validation Commands', 'x'.repeat(99)];
const hostile = fc.array(fc.constantFrom(...STRUCTURE), { maxLength: 12 }).map((parts) => parts.join(''));
const holds = (task) => unmetConditions(task, { paths: async () => [], isSet: () => false });

test("no text of a model's becomes structure, or hides an assumption", async () => {
  const property = fc.asyncProperty(hostile, hostile, async (text, title) => {
    const tasks = [
      draftedTask(1, { title, description: text, behaviours: [text] }),
      draftedTask(2, { description: text }),
    ];
    const draft = drafted({ title, approach: text, risks: [text], tasks, assumptions: [assumed(['2'], { text })] });
    const plan = parsePlan(
      renderPlan({ goal: text, draft, research: [], answers: [{ question: text, answer: text }] }),
      'p',
    );
    expect(plan).toMatchObject({ commands: [], manualSteps: [] });
    expect(plan.tasks).toMatchObject(
      tasks.map(({ id, files }) => ({ id, files, done: false, needs: [], commands: [], manual: undefined })),
    );
    expect(await Promise.all(plan.tasks.map(holds))).toEqual([[], [expect.stringContaining('A1:')]]);
  });
  await fc.assert(property, { numRuns: 200 });
});

const withFile = (path, action = 'create') => ({ tasks: [draftedTask(1, { files: [{ path, action }] })] });

test.each([
  [{ tasks: [draftedTask(2)] }, 'Number the tasks'],
  [{ tasks: [draftedTask(1, { dependsOn: ['2'] }), draftedTask(2)] }, 'not an earlier task'],
  [{ assumptions: [assumed(['7'])] }, 'task 7, which does not exist'],
  [withFile('../outside.js'), 'not a plain path'],
  [withFile('a.js`\n## Task 2: b'), 'not a plain path'],
  [withFile('a.js; delete: b.js'), 'would not be read back'],
  [withFile('missing.js', 'modify'), 'not a file of the repository'],
  [withFile('db/1.sql', 'read'), 'changes no file'],
  [withFile('db/1.sql', 'modify'), 'against GUARDRAILS.md:1'],
])('a draft is refused: %j', (changes, fault) => {
  const ground = { paths: ['db/1.sql'], guardrails: readGuardrails('- Never modify `db/`').rules, owed: [] };
  expect(faultsOfDraft(drafted(), ground)).toEqual([]);
  expect(faultsOfDraft(drafted(changes), ground)).toEqual([expect.stringContaining(fault)]);
});

test('an open assumption may be written by hand', async () => {
  const [open, none] = parsePlan(
    '## Task 1: A\n\nOpen assumption: ids are unique\n\n## Task 2: B\n\nOpen assumption: none\n',
    'p',
  ).tasks;
  expect(await holds(open)).toEqual(['The task rests on an open assumption. ids are unique']);
  expect(await holds(none)).toEqual([]);
});
