import { expect, test } from 'vitest';
import { ordered } from '../../src/containment/rules.ts';
import { seatbeltArguments } from '../../src/containment/seatbelt.ts';

test('a Seatbelt profile puts deeper rules last, and keeps a path as text', () => {
  const rules = ordered([
    { path: '/tmp/a/my "project"/work', access: 'write' },
    { path: '/tmp/a/my "project"', access: 'read' },
    { path: '/tmp', access: 'write' },
  ]);
  expect(seatbeltArguments(rules)[1].split('\n').slice(1)).toEqual([
    '(allow file-read* file-write* network-outbound (subpath "/tmp"))',
    '(deny file-write* (subpath "/tmp/a/my \\"project\\""))',
    '(allow file-read* file-write* network-outbound (subpath "/tmp/a/my \\"project\\"/work"))',
    '(deny file-write-unlink (literal "/tmp/a"))',
  ]);
});
