import { GUARDRAILS_FILE } from '../../model/guardrails.ts';
import { POLICY_FILE } from '../../model/research.ts';
import { isGenerated } from '../generated.ts';
import { isRunnerConfig, isTestFile, testSettings } from '../runners/files.ts';
import { MAKEFILES, parsePackage, rulesRunBy, scriptsRunBy } from '../runners/manifests.ts';
import { type Concern, type Evidence, taskNames } from './concern.ts';

/** A run reads these once, at its start. A change to one would loosen the next run. */
const RUN_FILES = ['greenlit.yaml', 'VERIFICATION.md', 'smoke_test.sh'];
/** These bind the agents themselves, so a writer's own reason is not enough to change one. */
const POLICIES = [GUARDRAILS_FILE, POLICY_FILE];
const DEPENDENCY = /(^|\/)(node_modules|vendor|site-packages)\//;
const DEPENDENCY_PATCH = /^(\.yarn\/)?patches\/.*\.patch$/;
const DEPENDENCY_LIST = /(^|\/)(go\.mod|modules\.txt)$/;
/** The keys of a jest or vitest config whose files run with the tests. */
const LOADED_BY_CONFIG =
  /\b(setupFiles\w*|global(Setup|Teardown)|reporters|testEnvironment|testRunner|runner)["']?\s*:\s*(\[[^\]]*\]|["'][^"']*["'])/g;
const RUNNER_SETTINGS = /^(package\.json|(jest|vite|vitest)\.config\.\w+)$/;
const SCRIPT = /(^|\/)[\w-]+$|\.(sh|bash|[cm]?[jt]s|py|rb|pl|mk)$/;

/** Changes to what runs the checks, as opposed to what is checked. */
export async function changedSettings({ lab, task, work, files, before, planPath }: Evidence): Promise<Concern[]> {
  const { base, head } = work.change;
  const concerns: Concern[] = [];
  const commandWords = files.some(({ status }) => status !== 'added') ? await wordsOfTestCommand(lab, base) : new Set();
  const updatesDependencies = files.some(({ path }) => isGenerated(path) || DEPENDENCY_LIST.test(path));
  for (const { path, status } of files) {
    const concern = (text: string): number => concerns.push({ files: [path], text: `${path} ${text}` });
    if (POLICIES.includes(path) && !taskNames(task, path))
      concerns.push({ files: [], text: `${path} was ${status}. Only a task that names it may change it.` });
    else if (RUN_FILES.includes(path) || POLICIES.includes(path) || path === planPath)
      concern(`was ${status}. It governs runs, and this run ignores the change.`);
    // The task that brings the first tests also brings the way to run them.
    else if (!before || (before.runners.length > 0 && before.tests.length === 0)) continue;
    else if (isRunnerConfig(path)) concern(`was ${status}. It decides how the tests run.`);
    else if (DEPENDENCY_PATCH.test(path)) concern(`was ${status}. It patches a dependency.`);
    else if (DEPENDENCY.test(path) && status === 'modified' && !updatesDependencies)
      concern('is part of a dependency, and was edited.');
    else if (commandWords.has(path) && SCRIPT.test(path) && !isTestFile(path) && !/^(src|lib)\//.test(path)) {
      concern(`was ${status}. The test command runs it.`);
    } else if (testSettings(path, '') !== undefined) {
      const texts = await Promise.all([lab.store.read(base, path), lab.store.read(head, path)]);
      const [was = [], now = []] = texts.map((text) =>
        (testSettings(path, text ?? '') ?? '').split('\n').filter(Boolean),
      );
      const difference = [
        ...was.filter((line) => !now.includes(line)).map((line) => `- ${line}`),
        ...now.filter((line) => !was.includes(line)).map((line) => `+ ${line}`),
      ];
      if (difference.length > 0)
        concern(`changes how the tests or checks run:\n${difference.join('\n').slice(0, 1000)}`);
    }
  }
  return concerns;
}

/** The words of the test command, and of the package scripts, make rules and runner settings that it leads to. */
async function wordsOfTestCommand({ store, commands }: Evidence['lab'], commit: string): Promise<Set<string>> {
  const split = (text: string): string[] => (text.match(/[\w./@-]+/g) ?? []).map((word) => word.replace(/^\.?\//, ''));
  const words = split(commands.test ?? '');
  if (words.includes('make')) {
    for (const file of MAKEFILES) {
      const rules = rulesRunBy((await store.read(commit, file)) ?? '', words);
      // Only recipes run things. A rule's first line lists the sources that it builds from.
      words.push(...split([...rules.values()].join('').match(/^\t.*/gm)?.join('\n') ?? ''));
    }
  }
  if (words.some((word) => /^(npm|pnpm|yarn|bun)$/.test(word))) {
    const manifest = parsePackage((await store.read(commit, 'package.json')) ?? '');
    words.push(...split([...scriptsRunBy(manifest ?? {}, words).values()].join('\n')));
  }
  for (const path of (await store.files(commit)).paths.filter((each) => RUNNER_SETTINGS.test(each))) {
    const loaded = (await store.read(commit, path))?.match(LOADED_BY_CONFIG) ?? [];
    words.push(...split(loaded.join('\n')));
  }
  return new Set(words);
}
