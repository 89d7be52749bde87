import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from '../src/split.js';

test('gives everyone the same share', () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});

test('hands out the cents that are left over', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
});
