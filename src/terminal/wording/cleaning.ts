import type { Cleaned } from '../../model/status.ts';
import type { Line } from '../screen.ts';
import { command, count, section } from './phrases.ts';

export function cleaning({ runs, workspaces }: Cleaned): Line[] {
  const lines = runs.map(({ name, removed, live, holds }) => {
    if (live) return `Kept the run "${name}": it is running.`;
    if (!removed) return `Kept the run "${name}": it holds ${holds.join('; ')}.`;
    return `Removed the run "${name}"${holds.length > 0 ? `, with ${holds.join('; ')}` : ''}.`;
  });
  if (workspaces.removed > 0) lines.push(`Removed ${count(workspaces.removed, 'workspace')}.`);
  if (workspaces.kept > 0) lines.push(`Kept ${count(workspaces.kept, 'workspace')} that a run still uses.`);
  const spared = runs.filter(({ removed, live }) => !removed && !live);
  return [
    ...(lines.length > 0 ? lines : ['There is nothing to remove.']),
    ...section(
      'To remove a run and lose what it holds',
      spared.map(({ name }) => command('greenlit', 'clean', '--run', name, '--force')),
    ),
  ];
}
