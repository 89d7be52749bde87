import { expect, test } from 'vitest';
import { createMask, secretValues, settingsIn } from '../../src/secrets/mask.ts';

test('secret values are found by their names, in variables and in settings files', () => {
  const env = {
    API_KEY: 'k3y-from-env',
    DATABASE_URL: 'postgres://app:url-passw0rd@db/app',
    GIT_AUTHOR_NAME: 'Somebody Else',
    SSH_AUTH_SOCK: '/tmp/agent.1234',
    AUTH_URL: 'https://login.example.com/',
    DB_PASSWORD: 'postgres',
    MAX_TOKENS: '10000000',
  };
  const files = ["export STRIPE_SECRET='two w0rds here'\r\nPORT=3000\r\n", '{\n  "apiToken": "t0ken-in-json",\n}'];
  expect(secretValues(settingsIn(env, files))).toEqual([
    'k3y-from-env',
    'url-passw0rd',
    'two w0rds here',
    't0ken-in-json',
  ]);
});

test.each([
  ['a known value', 'a.b*c(1)$x'],
  ['a GitHub token', `ghp_${'a1B2'.repeat(9)}`],
  ['an AWS key id', `AKIA${'Q3X7'.repeat(4)}`],
  ['an npm token', `npm_${'a1B2'.repeat(9)}`],
  ['a Slack token', ['xoxb', '1234567890', 'abcDEF123456'].join('-')],
])('%s is masked, and the text around it stays', (_, secret) => {
  expect(createMask(['a.b*c(1)$x'])(`before ${secret} between ${secret}\n`)).toBe('before [masked] between [masked]\n');
});
