import { stop } from '../../api/stop.ts';
import { stdout } from '../../terminal/screen.ts';
import { stopped } from '../../terminal/wording/stop.ts';

export async function stopCommand({ run }: { run?: string }): Promise<void> {
  stdout.print(stopped(await stop({ run })));
}
