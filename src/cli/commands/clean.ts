import { clean } from '../../api/clean.ts';
import { stdout } from '../../terminal/screen.ts';
import { cleaning } from '../../terminal/wording/cleaning.ts';

export async function cleanCommand(flags: { run?: string; force?: boolean }): Promise<void> {
  stdout.print(cleaning(await clean(flags)));
}
