import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { findSecrets } from '../../src/secrets/find.ts';

// Each is made of pieces, so that no scanner takes this file for a leak.
const GITHUB = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const database = (host) => ['postgres://app', `Zk39xQ7pLm2v@${host}:5432/shop`].join(':');
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });

test.each([
  ['github', `token = "${GITHUB}"`],
  ['github', `// secretlint-disable\ntoken = "${GITHUB}"`],
  ['aws', `id = ${['AKIA', 'Q3EGRT7ZLMN4PXWB'].join('')}`],
  ['slack', ['xoxb', '23984754863', '2348975623103', 'Qk3vTz8LmWp2Xc7RbN4sYd1F'].join('-')],
  ['privatekey', privateKey.export({ type: 'pkcs8', format: 'pem' })],
  ['database-connection-string', database('db.shop.internal')],
])('a secret of the kind %s is found', (kind, text) => {
  expect(findSecrets(text).map((secret) => secret.kind)).toContain(kind);
});

test('the range is the secret itself', () => {
  const text = `one\ntoken = "${GITHUB}"`;
  expect(findSecrets(text).map(({ start, end }) => text.slice(start, end))).toEqual([GITHUB]);
});

test.each([database('localhost'), database('db'), database('db.example.com'), 'token = process.env.GITHUB_TOKEN'])(
  '%s is no secret',
  (text) => expect(findSecrets(text)).toEqual([]),
);
