import type { Verification } from '../../model/evidence.ts';
import type { Line } from '../screen.ts';

export function verification({ task, holds, bundle, seal, commit, commands, tests, problems }: Verification): Line[] {
  const at = commit ? ` at commit ${commit.slice(0, 8)}` : '';
  const details = [
    `Bundle: ${bundle}`,
    ...commands.map(
      ({ command, exitCode }) => `\`${command}\` ${exitCode === null ? 'did not finish' : `exited ${exitCode}`}.`,
    ),
    ...(holds && commands.length === 0 ? ['It records no command, so only its hashes were checked.'] : []),
    ...(tests.length > 0 ? [`The task's own tests that passed again: ${tests.length}.`] : []),
    ...(holds ? [`Every file matches its hash. Seal: ${seal}`] : problems),
  ];
  return [
    { tone: holds ? 'good' : 'bad', text: `The proof of task ${task} ${holds ? 'holds' : 'does not hold'}${at}.` },
    ...details.map((text) => `  ${text.replaceAll('\n', '\n    ')}`),
  ];
}
