import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bill } from '../src/bill.js';

test('says who pays what', () => {
  assert.deepEqual(bill('12.50', ['Ana', 'Ben']), ['Ana pays $6.25', 'Ben pays $6.25']);
});
