import { exportEvidence } from '../../api/export.ts';
import { stdout } from '../../terminal/screen.ts';

export async function exportCommand(to: string, task: string | undefined, flags: { run?: string }): Promise<void> {
  const bundles = await exportEvidence({ to, task, run: flags.run });
  stdout.print(bundles.map(({ folder, seal }) => `${seal}  ${folder}`));
}
