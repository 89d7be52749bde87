import { expect, test } from 'vitest';
import { isManualStep } from '../../src/plans/fields/manual.ts';
import { parsePlan } from '../../src/plans/index.ts';
import { code, headed } from './headed.ts';

test.each([
  '- [ ] **Step 4: Manual verification**',
  'Test manually',
  'T020 Manually smoke-test the form',
  'Check the layout on a phone (manual)',
  'Commit and push',
  'Push the branch and open a PR',
  'Push code to GitHub',
  'git push -u origin HEAD',
  'Deploy to production',
  'Build, then deploy to staging',
  'Publish the package to npm',
  'Create a pull request against main',
  '运行 quickstart.md 中的手动测试步骤',
])('%s is for the user', (text) => expect(isManualStep(text)).toBe(true));

test.each([
  'Add push notifications',
  'Push notifications for mentions',
  'Write the deploy script',
  'Deploy script for staging',
  'Update the user manual',
  'Manual review queue',
  'Manually parse the header',
  'Verify that a user can refresh manually',
  'Implement pop and push',
  'Add build and deploy stages',
  'Push changes to connected clients',
  'Publish events to the bus',
  'Create the PR template',
  'npm publish --dry-run',
  'Commit',
])('%s is ordinary work', (text) => expect(isManualStep(text)).toBe(false));

test('a whole task is left to the user, or only its manual steps', () => {
  const { tasks } = headed(
    'Open a pull request',
    'Ship it\n- [ ] Commit and push\n- [ ] Deploy to staging',
    `Add the form\n- [ ] Write it\n- [ ] Test manually\n- [ ] Commit${code('git commit -am form\ngit push', 'bash')}`,
    `Write the release script\nFiles: Create \`release.sh\`\n${code('git push --tags', 'bash')}`,
  );
  expect(tasks.map(({ manual, manualSteps }) => [manual, manualSteps])).toEqual([
    ['it opens or merges a pull request', []],
    ['it pushes', []],
    [undefined, ['Test manually', 'git push']],
    [undefined, []],
  ]);
});

test('steps for the user outside the tasks are kept', () => {
  const text = '# P\n## Task 1: A\n## Post-Completion\n- Tell support\n  about it\n## Risks\n- Slow disks\n';
  expect(parsePlan(text, 'plan.md').manualSteps).toEqual(['Tell support about it']);
});
