import type { Stopped } from '../../api/stop.ts';
import type { Line } from '../screen.ts';
import { command, section } from './phrases.ts';

const ENGINE = {
  stopped: 'is stopped. Finished work is kept.',
  forced: 'did not answer, so it was killed. Finished work is kept.',
  idle: 'is not running.',
};

export const stopped = ({ name, engine, orphans, stillLive }: Stopped): Line[] => [
  `The run "${name}" ${ENGINE[engine]}`,
  ...(orphans > 0 ? [`Ended ${orphans === 1 ? '1 process' : `${orphans} processes`} that had been left running.`] : []),
  ...section(
    'To stop the others that are live',
    stillLive.map((other) => command('greenlit', 'stop', '--run', other)),
  ),
];
