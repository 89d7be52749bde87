import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plans/index.ts';
import { formUnits, isOpen } from '../../src/plans/units.ts';
import { headed } from './headed.ts';

const shape = (units) => units.map(({ members, needs }) => [members.join('+'), ...needs.map(({ id }) => id)].join(' '));
const items = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => `- [ ] T${from + at} Do a thing\n`).join('');

test('failing tests land with the task that makes them pass, and an unrelated task stays out', () => {
  const { tasks } = headed(
    'Write failing tests for add\nDepends on: none\nFiles: Create `test/add.test.js`\n\nRun: `node --test test/add.test.js`\nExpected: FAIL',
    'Write sub\nDepends on: none\nFiles: Create `src/sub.js`',
    'Implement add\nDepends on: 1\nFiles: Create `src/add.js`\n\nRun: `node --test test/add.test.js`\nExpected: PASS',
    'Write sum\nDepends on: 3',
  );
  const units = formUnits(tasks);
  expect(shape(units)).toEqual(['1+3', '2', '4 1']);
  expect(units[0]).toMatchObject({
    title: 'Write failing tests for add; Implement add',
    text: `${tasks[0].text}\n\n${tasks[2].text}`,
    files: [{ path: 'test/add.test.js' }, { path: 'src/add.js' }],
    commands: ['node --test test/add.test.js'],
  });
});

test('tests for code that exists stay a unit of their own', () => {
  const { tasks } = headed('Write add', 'Write tests for add\nFiles: Create `test/add.test.js`', 'Implement sub');
  expect(shape(formUnits(tasks))).toEqual(['1', '2 1', '3 2']);
});

test("a story's tests land with its implementation", () => {
  const { tasks } = parsePlan(
    `## Phase 3: User Story 1
### Tests for User Story 1
- [ ] T001 [P] [US1] Contract test for login in tests/test_login.py
### Implementation for User Story 1
- [ ] T002 [US1] Create the session in src/session.py
- [ ] T003 [US1] Serve the form in src/form.py
## Phase 4: Polish
- [ ] T004 Tidy up
`,
    'tasks.md',
  );
  expect(shape(formUnits(tasks))).toEqual(['T001+T002+T003', 'T004 T001']);
});

test('one-line items are grouped evenly within their phase, whose text is given once', () => {
  const { tasks } = parsePlan(
    `## Phase 1\n\nMind the gap.\n\n${items(101, 106)}\n## Phase 2\n\n${items(107, 108)}`,
    'tasks.md',
  );
  const units = formUnits(tasks);
  expect(shape(units)).toEqual(['T101+T102+T103', 'T104+T105+T106 T101', 'T107+T108 T101 T104']);
  expect(units[0].text.match(/Mind the gap|T10\d/g)).toEqual(['Mind the gap', 'T101', 'T102', 'T103']);
});

test.each(['Old work\n- [x] Did it', 'Deploy to staging'])('order passes through %j', (met) => {
  expect(shape(formUnits(headed('First', met, 'Last').tasks))).toEqual(['1', '2', '3 2 1']);
});

test('any graph gives units that hold each task once, keep its order and survive a landing', () => {
  const spec = fc.record({
    rank: fc.nat(3),
    needs: fc.array(fc.nat(11), { maxLength: 2 }),
    passedBy: fc.option(fc.array(fc.nat(11), { maxLength: 2 }), { nil: undefined, freq: 2 }),
    checklist: fc.constantFrom('a', 'a', 'b', undefined),
    state: fc.constantFrom('open', 'open', 'open', 'done', 'manual', 'apart'),
  });
  const above = (nodes) => {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    return (id) => {
      const found = new Set(byId.get(id).needs.map((need) => need.id));
      for (const next of found) for (const need of byId.get(next).needs) found.add(need.id);
      return found;
    };
  };
  const property = fc.property(fc.array(spec, { minLength: 1, maxLength: 12 }), fc.nat(), (specs, pick) => {
    const tasks = specs.map(({ rank, needs, passedBy, checklist, state }, at) => ({
      id: `${at}`,
      title: '',
      text: '',
      files: [],
      commands: [],
      manualSteps: [],
      checklist,
      done: state === 'done',
      manual: state === 'manual' ? 'it deploys' : undefined,
      needs: needs.filter((other) => specs[other]?.rank < rank).map((other) => ({ id: `${other}`, reason: '' })),
      passedBy: passedBy?.filter((other) => other !== at && specs[other]).map(String),
    }));
    const apart = new Set(tasks.filter((_, at) => specs[at].state === 'apart').map(({ id }) => id));
    const units = formUnits(tasks, apart);
    const unitOf = (id) => units.find(({ members }) => members.includes(id));
    expect(units.flatMap(({ members }) => members).toSorted()).toEqual(tasks.map(({ id }) => id).toSorted());
    for (const task of tasks) {
      const unit = unitOf(task.id);
      const waits = above(units)(unit.id);
      expect(waits.has(unit.id)).toBe(false);
      if (!isOpen(task) || apart.has(task.id)) expect(unit.members).toEqual([task.id]);
      const needed = isOpen(task) ? [...above(tasks)(task.id)].filter((id) => isOpen(tasks[id])) : [];
      expect(needed.filter((id) => unitOf(id) !== unit && !waits.has(unitOf(id).id))).toEqual([]);
    }

    const whole = formUnits(tasks).map(({ members }) => members);
    const landed = whole[pick % whole.length];
    const rest = (groups) => groups.filter(([id]) => !landed.includes(id));
    expect(rest(formUnits(tasks, new Set(landed)).map(({ members }) => members))).toEqual(rest(whole));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
