import type { Command } from 'commander';
import { examples, EXIT_CODES, withRunFlags } from './shared-flags.ts';
import { taskIds, wholeNumber } from './values.ts';

export function addLaneCommands(program: Command, exit: (code: number) => void): void {
  program
    .command('handoff')
    .summary('cut a plan into lanes that can run apart')
    .description(
      'Writes the open tasks as lanes that share no file and no table, and says what to run in which order. ' +
        'Calls no agent and overwrites no file.',
    )
    .argument('<plan>', 'a plan in any known dialect')
    .requiredOption('--split <n>', 'the number of lanes', wholeNumber)
    .option('--out <folder>', "where the lanes' plans go (default: beside the plan)")
    .option('--json', 'print the parts as JSON')
    .addHelpText('after', examples('handoff plan.md --split 3'))
    .action(async (plan, flags) => (await import('./commands/handoff.ts')).handoffCommand(plan, flags));

  withRunFlags(program.command('integrate'))
    .summary("bring lanes' branches together")
    .description(
      'Lands the commits of these branches on greenlit/integration, from HEAD, through the merge queue and the ' +
        'integration review. Your branches stay where they are. The same command again carries on.',
    )
    .argument('<branches...>', "the lanes' branches")
    .option('--jobs <n>', 'fixers at work at once', wholeNumber)
    .option('--retry <ids>', 'give these failed tasks another try', taskIds)
    .option('--json', 'print events on stdout, one a line')
    .addHelpText('after', examples('integrate greenlit/plan-lane-1 greenlit/plan-lane-2'))
    .addHelpText('after', EXIT_CODES)
    .action(async (branches, flags) =>
      exit(await (await import('./commands/integrate.ts')).integrateCommand(branches, flags)),
    );

  withRunFlags(program.command('review'))
    .summary('put the current branch through the gates and reviews')
    .description('Tests and reviews the commits since the base, and changes nothing. Exits 0 if they pass, 1 if not.')
    .argument('[base]', 'what the work started from (default: the default branch)')
    .option('--json', 'print the gates and findings as JSON')
    .addHelpText('after', examples('review', 'review origin/release --json'))
    .action(async (base, flags) => exit(await (await import('./commands/review.ts')).reviewCommand(base, flags)));
}
