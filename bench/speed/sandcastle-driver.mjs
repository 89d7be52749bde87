// Drives sandcastle in the order of its parallel-planner-with-review template. In each round a planner names the tasks
// that can start, each is written and reviewed on its own branch, and a merger joins them. An empty plan ends the run.
//
// The planner and the merger are model turns there, so each takes as long as a review, the shortest turn that the
// benchmark states: the planner reads every open task, and the merger merges and is told to test.
// All else is in sandcastle's favour: no container, no dependency install, no test run, a planner that always finds
// every task that can start, no conflicts, and a reviewer that changes nothing.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';

const { installed, scratch, tasks, writeSeconds, reviewSeconds } = JSON.parse(process.argv[2]);
const load = (file) => import(pathToFileURL(join(installed, 'dist', file)));
const { createSandbox, Output, run } = await load('index.js');
const { noSandbox } = await load('sandboxes/no-sandbox.js');

const FINISHED = "echo '<promise>COMPLETE</promise>'";
const branchOf = ({ id }) => `task-${id}`;

const scripted = (seconds, ...commands) => ({
  name: 'scripted',
  env: {},
  captureSessions: false,
  buildPrintCommand: ({ prompt }) => ({
    command: ['cat >/dev/null', ...(seconds > 0 ? [`sleep ${seconds}`] : []), ...commands].join(' && '),
    stdin: prompt,
  }),
  parseStreamLine: (text) => [
    { type: 'text', text },
    { type: 'result', result: text },
  ],
});

// Only a prompt from a file has its commands run, which is how a reviewer is handed the diff.
const REVIEW_PROMPT = join(scratch, 'review.md');
writeFileSync(REVIEW_PROMPT, 'Judge this.\n\n!`git diff main...HEAD`\n');

async function plan(waiting) {
  const open = new Set(waiting.map(({ id }) => id));
  const ready = waiting.filter(({ needs }) => !needs.some((id) => open.has(id))).map(({ id }) => id);
  const { output } = await run({
    name: 'planner',
    sandbox: noSandbox(),
    agent: scripted(reviewSeconds, `echo '<ready>${JSON.stringify(ready)}</ready>'`),
    prompt: `Name in <ready> tags those that can start: ${JSON.stringify(waiting)}`,
    output: Output.object({ tag: 'ready', schema: z.array(z.string()) }),
  });
  return waiting.filter(({ id }) => output.includes(id));
}

async function writeAndReview(task) {
  const name = `t${task.id}`;
  const writer = scripted(
    writeSeconds,
    ...task.needs.map((id) => `test -f src/t${id}`),
    `echo ${name} >checks/${name}`,
    `echo ${name} >src/${name}`,
    'git add -A',
    `git commit -qm 'Write ${name}'`,
    FINISHED,
  );
  // Each turn starts by writing git's global settings. Containers have a file each; sharing one, they race for its lock.
  const env = { GIT_CONFIG_GLOBAL: join(scratch, `${name}.gitconfig`) };
  const sandbox = await createSandbox({ branch: branchOf(task), sandbox: noSandbox({ env }) });
  try {
    await sandbox.run({ name: 'writer', agent: writer, prompt: `Write ${name}.` });
    await sandbox.run({ name: 'reviewer', agent: scripted(reviewSeconds, FINISHED), promptFile: REVIEW_PROMPT });
  } finally {
    await sandbox.close();
  }
}

function merge(round) {
  const merges = round.map((task) => `git merge -q --no-edit ${branchOf(task)}`);
  const agent = scripted(reviewSeconds, ...merges, FINISHED);
  return run({ name: 'merger', sandbox: noSandbox(), agent, prompt: 'Join the branches.' });
}

let waiting = tasks;
for (let round = await plan(waiting); round.length > 0; round = await plan(waiting)) {
  await Promise.all(round.map(writeAndReview));
  await merge(round);
  waiting = waiting.filter((task) => !round.includes(task));
}
