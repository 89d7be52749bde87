import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addLaneCommands } from './lane-commands.ts';
import { AGENT_FLAG, examples, EXIT_CODES, withAgentFlags, withRunFlags, withSpendFlags } from './shared-flags.ts';
import { taskIds, wholeNumber } from './values.ts';

const CONTRACT_FLAG = ['--contract <file>', 'your own cohesion contract, for the contract profile'] as const;
const RUN_FLAG = ['--run <name>', 'the run on the branch greenlit/<name> (default: the latest)'] as const;
const EVENTS_FLAG = ['--json', 'print events on stdout, one a line'] as const;
const UI_FLAG = ['--ui', 'also serve the dashboard, and wait there for answers'] as const;

/** Declares every command. A command's code is loaded only when it is called. */
export function buildProgram(exit: (code: number) => void): Command {
  const program = new Command('greenlit')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', examples('demo', 'check docs/plans/feature.md', 'run docs/plans/feature.md'));

  withRunFlags(program.command('run'))
    .summary('run a plan, or carry on with it')
    .description(
      'Runs a plan and lands one tested, reviewed commit per task on the branch greenlit/<name>. ' +
        'Your checkout is left as it is. The same command again carries on where it stopped.',
    )
    .argument('<plan>', 'a plan in any known dialect, or - to read it from stdin')
    .option('--jobs <n>', 'writers at work at once', wholeNumber)
    .option(...CONTRACT_FLAG)
    .option('--only <ids>', 'run only these tasks and those that they need', taskIds)
    .option('--retry <ids>', 'give these failed tasks another try', taskIds)
    .option('--skip <ids>', 'leave these tasks out', taskIds)
    .option(...UI_FLAG)
    .option(...EVENTS_FLAG)
    .addHelpText('after', examples('run plan.md', 'run plan.md --agent codex --jobs 2', 'run plan.md --retry 3,4'))
    .addHelpText('after', EXIT_CODES)
    .action(async (plan, flags) => exit(await (await import('./commands/run.ts')).runCommand(plan, flags)));

  withAgentFlags(program.command('task'))
    .summary('take one task through the proof loop')
    .description(
      'Freezes a spec for the task, builds it, and has a fresh verifier judge each criterion. ' +
        'It lands on a branch of its own. The same command again carries on where it stopped.',
    )
    .argument('<text...>', 'what is to be done; put -- before a text that starts with a dash')
    .option(...EVENTS_FLAG)
    .addHelpText('after', examples("task 'Refuse a negative amount in transfer()'"))
    .addHelpText('after', EXIT_CODES)
    .action(async (text, flags) => exit(await (await import('./commands/task.ts')).taskCommand(text, flags)));

  withSpendFlags(program.command('plan'))
    .summary('turn a goal into a plan file')
    .description(
      'Has read-only agents map the code and plan the goal, and writes the plan to a new file for you to approve. ' +
        'Nothing is run. The same command again carries on where it stopped.',
    )
    .argument('<goal...>', 'what you want built')
    .option('--out <file>', 'where to write the plan (default: a new file in docs/plans)')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples("plan 'Export orders as CSV'", "plan 'Add rate limits' --out limits.md --budget 2"))
    .action(async (goal, flags) => exit(await (await import('./commands/plan.ts')).planCommand(goal, flags)));

  program
    .command('check')
    .summary('show how a plan is read, and what a run would lack')
    .description('Shows the tasks, their order and what this machine lacks. Calls no agent and changes nothing.')
    .argument('[plan]', 'without one, only the repository and the machine are checked')
    .option(...CONTRACT_FLAG)
    .option(...AGENT_FLAG)
    .option('--json', 'print the result as JSON')
    .addOption(new Option('--mermaid', "print the plan's graph as a Mermaid flowchart").conflicts('json'))
    .addHelpText('after', examples('check plan.md', 'check plan.md --json', 'check plan.md --mermaid'))
    .action(async (plan, flags) => exit(await (await import('./commands/check.ts')).checkCommand(plan, flags)));

  program
    .command('status')
    .summary('show where a run stands')
    .description('Shows what landed, what did not and why, open questions and the cost of a run, live or ended.')
    .option(...RUN_FLAG)
    .option('--json', 'print the status as JSON')
    .addOption(
      new Option('--format <kind>', "md: a pull request's description; html: the dashboard as one file")
        .choices(['md', 'html'])
        .conflicts('json'),
    )
    .addHelpText('after', examples('status', 'status --run feature --json'))
    .action(async (flags) => (await import('./commands/status.ts')).statusCommand(flags));

  program
    .command('ui')
    .summary('serve the dashboard')
    .description('Serves the dashboard for live and past runs, to this machine alone, and prints its address.')
    .option(...RUN_FLAG)
    .option('--port <n>', 'the port to listen on (default: a free one)', wholeNumber)
    .addHelpText('after', examples('ui', 'ui --run feature --port 4700'))
    .action(async (flags) => (await import('./commands/ui.ts')).uiCommand(flags));

  program
    .command('logs')
    .summary("show a run's story, or one task's transcripts")
    .description("Shows what happened in a run. With a task, adds its agents' transcripts and its gates' output.")
    .argument('[task]', 'a task id, or "integration"')
    .option('-f, --follow', 'keep printing until the run ends')
    .option(...RUN_FLAG)
    .addHelpText('after', examples('logs', 'logs 3 --follow'))
    .action(async (task, flags) => (await import('./commands/logs.ts')).logsCommand(task, flags));

  program
    .command('answer')
    .summary("answer a writer's question")
    .description("Answers a task's question. A live run takes it at once, and a paused one when you run it again.")
    .argument('<task>', 'a task id, or "integration"')
    .argument('<text...>', 'the answer; put -- before one that starts with a dash')
    .option(...RUN_FLAG)
    .addHelpText('after', examples("answer 2 'Round half up'"))
    .action(async (task, text, flags) => (await import('./commands/answer.ts')).answerCommand(task, text, flags));

  program
    .command('verify')
    .summary("check that a task's proof still holds")
    .description(
      "Checks the hashes of a task's evidence, and runs its recorded commands again on a clean checkout of its commit. " +
        'Exits 0 if the proof holds and 1 if not. Calls no agent.',
    )
    .argument('<task>', 'a task id')
    .option(...RUN_FLAG)
    .addOption(new Option('--from <folder>', 'check the bundle that was exported to this folder').conflicts('run'))
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('verify 3', 'verify 3 --from ../audit --json'))
    .action(async (task, flags) => exit(await (await import('./commands/verify.ts')).verifyCommand(task, flags)));

  program
    .command('export')
    .summary("copy a run's evidence to a folder")
    .description('Writes each evidence bundle to .agent/tasks/<id> in the folder, and prints its seal.')
    .argument('<folder>', 'where to write')
    .argument('[task]', 'a task id (default: every task that landed or failed)')
    .option(...RUN_FLAG)
    .addHelpText('after', examples('export ../audit', 'export ../audit 3 --run feature'))
    .action(async (to, task, flags) => (await import('./commands/export.ts')).exportCommand(to, task, flags));

  program
    .command('stop')
    .summary('stop a run and all that it started')
    .description('Stops a live run, or ends what a killed one left running. `greenlit run` carries on from there.')
    .option(RUN_FLAG[0], 'the run on the branch greenlit/<name> (default: the latest that is live)')
    .addHelpText('after', examples('stop', 'stop --run feature'))
    .action(async (flags) => (await import('./commands/stop.ts')).stopCommand(flags));

  program
    .command('clean')
    .summary('remove finished runs and idle workspaces')
    .description(
      'Removes finished runs and idle workspaces, and says what it kept. Live runs and branches always stay.',
    )
    .option('--run <name>', 'leave every other run alone')
    .option('--force', 'also remove unfinished runs, and their unlanded work with them')
    .addHelpText('after', examples('clean', 'clean --run feature --force'))
    .action(async (flags) => (await import('./commands/clean.ts')).cleanCommand(flags));

  addLaneCommands(program, exit);

  program
    .command('demo')
    .summary('watch a sample run; needs no account')
    .description(
      'Runs a three-task plan on a small project in a temp folder. The agent is scripted, and the engine, git and ' +
        'the tests are real. It shows a false "done" caught and a review finding fixed.',
    )
    .option('--agent <name>', 'run the same plan with claude or codex, on your account')
    .option(...UI_FLAG)
    .addHelpText('after', examples('demo', 'demo --agent claude'))
    .action(async (flags) => exit(await (await import('./commands/demo.ts')).demoCommand(flags)));

  return program;
}
