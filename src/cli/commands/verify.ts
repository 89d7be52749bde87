import { verify } from '../../api/verify.ts';
import { EXIT } from '../../model/errors.ts';
import { stderr, stdout } from '../../terminal/screen.ts';
import { verification } from '../../terminal/wording/verification.ts';
import { onInterruption } from '../interruption.ts';

export async function verifyCommand(
  task: string,
  flags: { run?: string; from?: string; json?: boolean },
): Promise<number> {
  const { signal } = onInterruption();
  const { run, from } = flags;
  const result = await verify({ task, run, from, signal, onNotice: (message) => stderr.print([message]) }).catch(
    (error: unknown) => {
      if (!signal.aborted) throw error;
    },
  );
  if (!result || signal.aborted) return EXIT.interrupted;
  if (flags.json) stdout.json(result, 2);
  else stdout.print(verification(result));
  return result.holds ? EXIT.passed : EXIT.failed;
}
