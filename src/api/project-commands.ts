import { type Commands, detectCommands } from '../gates/commands.ts';
import { isTestFile } from '../gates/runners/files.ts';
import { Repository } from '../git/repository.ts';
import type { Config } from '../model/config.ts';
import { GreenlitError } from '../model/errors.ts';
import type { Plan } from '../model/plan.ts';
import { subprojectSettings } from './subproject.ts';

/** The commands that gate a run: as configured, else as detected at this commit, and the plan's own. */
export async function commandsAt(
  repository: Repository,
  commit: string,
  config: Config,
  plan: Plan | undefined,
): Promise<Commands> {
  const files = await repository.files(commit);
  const detected = await detectCommands(files);
  const choose = (kind: 'build' | 'typecheck' | 'lint'): string | undefined =>
    config[kind] === 'none' ? undefined : (config[kind] ?? detected[kind]);
  const validation = plan?.commands ?? [];
  const commands = {
    test:
      config.test ??
      detected.test ??
      validation.find(
        (command) => /\b(py)?tests?\b|\b(vitest|jest|rspec)\b/.test(command) && files.paths.some(isTestFile),
      ),
    build: choose('build'),
    typecheck: choose('typecheck'),
    lint: choose('lint'),
  };
  const test = commands.test === undefined ? files.paths.find(isTestFile) : undefined;
  const others = validation.filter((command) => !Object.values(commands).includes(command));
  if (test === undefined)
    return {
      ...commands,
      others: {
        ...Object.fromEntries(others.map((command, at) => [`validation-${at + 1}`, command])),
        ...config.gates,
      },
    };
  const lines = await subprojectSettings(files, test);
  throw new GreenlitError(
    'no-test-command',
    `The repository has tests, such as ${test}, and no known way to run them.`,
    {
      hint:
        lines.length > 0
          ? `The project is in a subfolder. Put this in greenlit.yaml at the repository's root:\n${lines.join('\n')}`
          : 'Give the command as "test" in greenlit.yaml.',
    },
  );
}
