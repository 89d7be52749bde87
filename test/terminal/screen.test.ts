import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { plain, Screen } from '../../src/terminal/screen.ts';

afterEach(() => vi.unstubAllEnvs());

function screenOn({ isTTY = false, NO_COLOR = '' } = {}) {
  vi.stubEnv('NO_COLOR', NO_COLOR).stubEnv('TERM', 'xterm');
  const stream = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY });
  return { screen: new Screen(stream), read: () => stream.read() ?? '' };
}

test.each([
  ['a\x1b[2J\x1b[31mb', 'ab'],
  ['a\x1b]0;title\x07b', 'ab'],
  ['failed\rpassed\b\0', 'failedpassed'],
  ['a\x9b2Jb\x85\x7f', 'ab'],
  ['a\u202eb\u2066', 'ab'],
  ['né\t日本 👩‍💻\n', 'né\t日本 👩‍💻\n'],
])('%j is shown as %j', (text, shown) => expect(plain(text)).toBe(shown));

test.each([
  [{ isTTY: true }, '\x1b[32mok\x1b[0m\n'],
  [{ isTTY: true, NO_COLOR: '1' }, 'ok\n'],
  [{ isTTY: false }, 'ok\n'],
])('the only colour is its own, and only at a terminal: %j', (options, shown) => {
  const { screen, read } = screenOn(options);
  screen.print([{ tone: 'good', text: '\x1b[5mok' }]);
  expect(read()).toBe(shown);
});

test('JSON keeps control codes as escapes', () => {
  const { screen, read } = screenOn();
  screen.json('\x1b\x9b\u202e');
  expect(read()).toBe('"\\u001b\\u009b\\u202e"\n');
});

test('held lines come out in order on release', () => {
  const { screen, read } = screenOn();
  const release = screen.hold();
  screen.print(['one']);
  screen.print(['two']);
  expect(read()).toBe('');
  release();
  expect(read()).toBe('one\ntwo\n');
});
