import { CommanderError } from 'commander';
import { EXIT, GreenlitError } from '../model/errors.ts';
import { stderr, stdout } from '../terminal/screen.ts';
import { fault, faultJson } from '../terminal/wording/fault.ts';
import { buildProgram } from './program.ts';

/** Runs one command line, and gives its exit code once all output has been handed over. */
export async function execute(args: string[]): Promise<number> {
  let exitCode: number = EXIT.passed;
  const program = buildProgram((code) => (exitCode = code));
  try {
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
    await requireDelivered();
  } catch (error) {
    if (!(error instanceof CommanderError && error.exitCode === 0)) {
      const name = program.commands.find((each) => each.name() === args[0])?.name();
      report(asFault(error, name), args.includes('--json'));
      exitCode = EXIT.badInput;
    }
  }
  await Promise.all([stdout.drained(), stderr.drained()]);
  return exitCode;
}

/** A reader may leave early, but a result that a full disk cut short must not look whole. */
async function requireDelivered(): Promise<void> {
  await stdout.drained();
  const error = stdout.closed.reason as NodeJS.ErrnoException | undefined;
  if (error?.code !== 'ENOSPC' && error?.code !== 'EDQUOT') return;
  throw new GreenlitError('usage', `The output could not be written: ${error.message}`, {
    hint: 'Free some space, then run the command again.',
  });
}

function report(error: GreenlitError, json: boolean): void {
  stderr.print(fault(error));
  if (json) stdout.json({ type: 'error', ...faultJson(error) });
}

function asFault(error: unknown, command: string | undefined): GreenlitError {
  if (error instanceof GreenlitError) return error;
  if (error instanceof CommanderError) {
    const message = error.code === 'commander.help' ? 'expected a command' : error.message.replace(/^error: /, '');
    return new GreenlitError('usage', message, { hint: `See greenlit ${command ? `${command} ` : ''}--help.` });
  }
  return new GreenlitError('internal', (error instanceof Error && error.stack) || String(error), {
    hint: 'Finished work is kept, so try the command again. If this comes back, report it with the text above.',
    cause: error,
  });
}
