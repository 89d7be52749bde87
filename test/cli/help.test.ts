import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { bareEnv, scratchFolder } from '../support/scratch.ts';
import { start } from './project.ts';

function greenlit(...args) {
  const cwd = scratchFolder();
  return start(args, { cwd, env: bareEnv(cwd) }).ended;
}

test('--version prints the version of the package', async () => {
  expect(await greenlit('--version')).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
});

test('every command that the bare command lists has help with an example', async () => {
  const listed = (await greenlit()).stdout.match(/(?<=^ {2})\w+(?= \[options\])/gm);
  expect(listed).toEqual(expect.arrayContaining(['run', 'check', 'status', 'logs', 'answer', 'demo']));
  for (const name of listed) {
    const help = await greenlit(name, '--help');
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`Examples:\n  greenlit ${name}`) });
  }
});
