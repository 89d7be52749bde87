import { expect, test } from 'vitest';
import { citedLine, parseDiff } from '../../web/layout/diff.ts';
import { NODE, placeTasks } from '../../web/layout/graph.ts';
import { criticalPath, lanesOf } from '../../web/layout/timeline.ts';

const span = (task, from, to, ...gates) => ({ task, from, to, gates: gates.map((name) => ({ name })) });

test('a task lies below what it needs, and a wide level stays on the page', () => {
  const needs = new Map([['late', ['a', 'c']], ...['a', 'b', 'c'].map((id) => [id, []])]);
  const { places } = placeTasks(needs, 600, () => 0);
  expect(['a', 'b', 'c', 'late'].map((id) => places.get(id).row)).toEqual([0, 0, 1, 2]);
  for (const { x } of places.values()) expect(x >= 0 && x + NODE.width <= 600).toBe(true);
});

test('bars that overlap get lanes of their own', () => {
  const spans = [span('1', 0, 5), span('1', 1, 3), span('1', 3, undefined), span('1', 6, 7)];
  expect([...lanesOf(spans).values()]).toEqual([0, 1, 1, 0]);
});

test('the critical path leaves a task only where it starts or merges', () => {
  const [write, review, aside] = [span('1', 0, 4), span('1', 4, 7), span('3', 0, 4.5)];
  const early = [span('2', 5, 6), span('2', 8, 9), span('2', 10, 11, 'merge')];
  const pathOf = (...spans) => [...criticalPath(spans, (id) => (id === '2' ? ['1'] : []))].reverse();
  expect(pathOf(write, review, aside, ...early)).toEqual([write, ...early]);
  const slow = span('1', 4, 10);
  expect(pathOf(write, slow, aside, ...early)).toEqual([write, slow, early[2]]);
});

test('a finding is placed at its line, whatever the path and the lines look like', () => {
  const header = 'diff --git a/my dir/v2.js b/my dir/v2.js\n--- a/my dir/v2.js\n+++ b/my dir/v2.js\n';
  const files = parseDiff(`${header}@@ -7,2 +7,2 @@\n same\n--- old\n+++ new\n`);
  const cite = (evidence) => citedLine({ file: 'my dir/v2.js', evidence }, files)?.text;
  expect(files[0].lines.map(({ kind }) => kind)).toEqual(['note', 'same', 'removed', 'added']);
  expect(['my dir/v2.js:8', 'v2.js (lines 7-8)', 'v2.js:90'].map(cite)).toEqual(['+++ new', ' same', undefined]);
});
