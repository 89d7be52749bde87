import type { RunStatus } from '../../model/status.ts';
import type { Line } from '../screen.ts';
import { command, section } from './phrases.ts';
import { nextSteps } from './summary.ts';

const SCRIPTED = [
  'The agent in this demo is scripted: it calls no model and costs nothing.',
  'The engine, git and the tests are real. Watch for two mistakes:',
  '  Task 1 reports "done" while its test still fails.',
  '  Task 2 passes its tests, but has a bug for the reviewer to find.',
];

export const demoOpening = (agent: string | undefined): Line[] => [
  ...(agent ? [`This demo runs a three-task plan with ${agent}, on your account.`] : SCRIPTED),
  '',
];

export const demoClosing = (run: RunStatus, root: string, agent: string | undefined): Line[] => [
  ...section('To look around the demo repository', [
    command('cd', root),
    command('git', 'log', '--stat', run.branch),
    command('greenlit', 'logs', '1'),
  ]),
  ...nextSteps(run, run.plan),
  ...section('To try next', [
    ...(agent ? [] : [command('greenlit', 'demo', '--agent', 'claude')]),
    command('greenlit', 'check', 'your-plan.md'),
  ]),
];
