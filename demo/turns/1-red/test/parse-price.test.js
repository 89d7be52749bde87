import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parsePrice } from '../src/parse-price.js';

test('reads a price as whole cents', () => {
  assert.equal(parsePrice('12.50'), 1250);
  assert.equal(parsePrice('19.99'), 1999);
});
