import type { Line } from '../screen.ts';
import { section } from './phrases.ts';

export const OFFER_PROMPT = 'Use it? [y/N] ';

export const offer = (agent: string): Line[] =>
  section('A second model can review every task', [
    `  ${agent} is installed. It would read your code, which goes to its vendor, on your account with them.`,
  ]);

export const offerAnswered = (answer: string): Line[] => [
  'Remembered for this clone. To share or change it, put this in greenlit.yaml:',
  '  roles:',
  `    cross-reviewer: ${answer}`,
  '',
];
