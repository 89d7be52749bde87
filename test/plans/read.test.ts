import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parsePlan, readPlan } from '../../src/plans/index.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';

const read = (text) => parsePlan(text, 'docs/plan.md');
const ids = (text) => read(text).tasks.map((task) => task.id);
const only = (body, title = 'Work') => read(`### Task 1: ${title}\n\n${body}\n`).tasks[0];

describe('headings', () => {
  test.each([
    ['# Task 3: Add it', '3', 'Add it'],
    ['###### Task 2a - Add it', '2a', 'Add it'],
    ['## Task 1.2. Add `it`', '1.2', 'Add it'],
    ['### **Task A1:** Add it', 'A1', 'Add it'],
    ['### 🚀 TASK #4 — Add <Button>', '4', 'Add <Button>'],
    ['### 2. Task B: Add it', 'B', 'Add it'],
    ['###\u00A0Task\u00A05: Add it', '5', 'Add it'],
    ['###Task 6: Add it', '6', 'Add it'],
    ['### Task 7', '7', 'Task 7'],
    ['Task 8: Add it\n---', '8', 'Add it'],
  ])('%s', (heading, id, title) => {
    expect(read(heading).tasks).toMatchObject([{ id, title, line: 1 }]);
  });

  test('a heading about tasks is not one', () => {
    expect(ids('## Tasks\n## Task list\n## Task 1: A\n## Task 1 notes\n## Task 2 B\n> ## Task 3: quoted')).toEqual([
      '1',
      '2',
    ]);
  });

  test('code and comments are never structure', () => {
    const plan = read(
      '## Task 1: A\n```\n## Task 2: B\nDepends on: Task 9\nFiles: a.js\n- [x] y\n```\n<!--\n## Task 3: C\n-->',
    );
    expect(plan.tasks).toMatchObject([{ id: '1', needs: [], files: [], done: false }]);
    expect(plan.notes).toEqual([expect.stringMatching(/^Task 2: .* line 2\.$/)]);
  });

  test('a quoted Markdown file may hold fences of the same length', () => {
    const first = '### Task 1: A\n```markdown\n```sh\nls\n```\n## Usage\n### Task 9: Sample\n```\nCommit it.';
    expect(read(`${first}\n### Task 2: B`).tasks).toMatchObject([{ id: '1', text: first }, { id: '2' }]);
  });

  test('a long plan keeps its fences whole and its line numbers', () => {
    const plan = read(
      `## Task 1: A\n\`\`\`\n${'## Task 1: no\n'.repeat(900)}\`\`\`\n## Task 2: B\n${'\n'.repeat(900)}## Task 3: C`,
    );
    expect(plan.tasks.map((task) => task.line)).toEqual([1, 904, 1805]);
  });
});

test('text outside tasks goes to its phase, or else to the preamble', () => {
  const plan = read(
    '# Shop\nGoal.\n## Phase 1\nUse SQL.\n### Task 1: A\n#### Steps\nGo.\n### Hints\nIndex it.\n## Phase 2\n### Task 2: B\n## Risks\nNone.',
  );
  expect(plan).toMatchObject({ title: 'Shop', preamble: '# Shop\nGoal.\n\n## Risks\nNone.' });
  expect(plan.tasks.map((task) => task.text)).toEqual([
    '## Phase 1\nUse SQL.\n\n### Hints\nIndex it.\n\n### Task 1: A\n#### Steps\nGo.',
    '## Phase 2\n\n### Task 2: B',
  ]);
});

test('a rule straight under a line leaves that line in its task', () => {
  const plan = read('### Task 1: A\n### Task 2: B\nDepends on: none\n---\n### Task 3: C');
  expect(plan).toMatchObject({ title: 'plan', preamble: '', tasks: [{}, { needs: [] }, {}] });
});

test.each([
  ['- [x] a\n  1. [X] b', true],
  ['- [x] a\n  - [ ] b', false],
  ['- [x] a\n- [~] under way', false],
  ['No boxes.', false],
])('done: %j', (body, done) => expect(only(body).done).toBe(done));

test.each([
  [
    '**Files:**\n- Create: `a.js`\n- Modify: `src/b.js:27-57` (see `c.js`)\n- Test: `t/__init__.py`',
    'create a.js, modify src/b.js, test t/__init__.py',
  ],
  ['Files:\n* **Delete:** src\\old.js — uses config.load\n* Read: ./README.md', 'delete src/old.js, read README.md'],
  ['**Files**: Create `a.js`, `b.js`; Test `c.js`', 'create a.js, create b.js, test c.js'],
  [
    '**Files:** `a.js`,\n`my docs/b.md` and Makefile.\n**Goal:** `c.js`',
    'write a.js, write my docs/b.md, write Makefile',
  ],
  ['#### Files to modify\n- [a.js](../a.js)\n- Create:\n  - `b.js`\n- `c.js`', 'modify a.js, create b.js, modify c.js'],
  ['Files:\n- Modify: `gradlew`\n  - remove `oldFlag`\n\n- [ ] Copy `x/y.js`', 'modify gradlew'],
  ['- Files: app/(shop)/[id].tsx, a.js:1,5-9\n- Then `b.js`', 'write app/(shop)/[id].tsx, write a.js'],
  ['Files:\nCreate: a.js\nTest: b.js', 'create a.js, test b.js'],
  ['Files:\n- Read: `a.js`\n- Modify: `a.js`', 'modify a.js'],
  ['**Files:** none (see `a/b.js`).', ''],
])('files: %j', (body, expected) => {
  expect(
    only(body)
      .files.map(({ action, path }) => `${action} ${path}`)
      .join(', '),
  ).toBe(expected);
});

test.each([
  ['Final verification', '- [ ] Run `npm test`', true],
  ['Run the full test suite', 'Files:\n- Read: `a.js`', true],
  ['Verify acceptance criteria', '- [ ] Check that it starts', true],
  ['Final verification', 'Files:\n- Modify: `a.js`', false],
  ['Final verification and docs', '- [ ] Run it', false],
  ['Verify the build', '- [ ] **Step 2: Update the README**', false],
  ['Validate the email address', '- [ ] An address needs an @\n- [ ] Run `npm test`', false],
  ['Verify webhook signatures', 'A bad signature gets a 401.', false],
  ['Wrap up', '**Files:** none (verification only)', true],
  ['Add a parser', '- [ ] Run `npm test`', false],
])('verifiesOnly: %s, %j', (title, body, expected) => expect(only(body, title).verifiesOnly).toBe(expected));

test('a BOM and CRLF change nothing', () => {
  const text = '# Shop\n### Task 1: A\nFiles:\n- Create: a.js\n\n- [x] b\n';
  expect(read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(read(text));
});

test.each([
  ['missing.md', undefined, 'plan-unreadable', /does not exist/],
  ['.', undefined, 'plan-unreadable', /folder/],
  ['plan.md', Buffer.from('## Task 1: A', 'utf16le'), 'plan-unreadable', /UTF-8/],
  ['plan.md', '# Notes', 'no-tasks', /no tasks/],
  ['plan.md', 'x'.repeat(5 * 1024 * 1024 + 1), 'plan-too-large', /5 MB/],
  ['plan.md', Array.from({ length: 5001 }, (_, id) => `# Task ${id}\n`).join(''), 'plan-too-large', /5001 tasks/],
])('refuses a bad file (%#)', async (name, content, code, message) => {
  const folder = scratchFolder();
  if (content) writeFiles(folder, { [name]: content });
  await expect(readPlan(join(folder, name), { shownAs: 'shown.md' })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
    place: { file: 'shown.md' },
  });
});
