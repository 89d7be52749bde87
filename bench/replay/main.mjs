import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Command } from 'commander';
import { git } from './git.mjs';
import { replay } from './replay.mjs';

const MAX_REFUSED = 0.02;

const program = new Command('npm run bench:replay --')
  .description("Replays a repository's commits as tasks, and counts those that the gates refuse. It runs their code.")
  .argument('<repository>', 'the path of a git repository')
  .argument('<commits>', 'a range such as v1.0..v1.1, or how many of the latest commits')
  .option('--test <command>', 'the "test" setting')
  .option('--setup <command>', 'the "setup" setting')
  .option('--env <names...>', 'variables to pass on, beside PATH', [])
  .option('--keep', 'keep the clone, with the logs of its runs')
  .showHelpAfterError()
  .parse();
const [repository, commits] = program.args;
const { test, setup, env: passed, keep } = program.opts();

function makePlace(folder) {
  const [clone, home] = [join(folder, 'clone'), join(folder, 'home')];
  mkdirSync(home);
  git('.', 'clone', '--shared', '--no-checkout', resolve(repository), clone);
  git(clone, 'config', 'user.name', 'Replay');
  git(clone, 'config', 'user.email', 'replay@example.invalid');
  appendFileSync(join(clone, '.git/info/exclude'), '/greenlit.yaml\n/replay-*.md\n');
  const env = { ...Object.fromEntries(['PATH', ...passed].map((name) => [name, process.env[name]])), HOME: home };
  const bin = resolve(process.env.GREENLIT_BIN ?? join(import.meta.dirname, '../../dist/greenlit.js'));
  return { bin, folder, clone, env, settings: { test, setup } };
}

const say = (text) => console.log(stripVTControlCharacters(text));

function summarise(results) {
  const counts = {};
  for (const { route, outcome } of results.filter((result) => result.route)) {
    (counts[route] ??= { landed: 0, refused: 0 })[outcome] += 1;
  }
  console.table(counts);
  for (const { commit, outcome, why } of results.filter((result) => result.why)) {
    say(`${commit.slice(0, 7)} ${outcome}:\n${why.replace(/^/gm, '  ')}`);
  }
  const replayed = results.filter(({ outcome }) => outcome !== 'not replayable').length;
  const refused = results.filter(({ outcome }) => outcome === 'refused').length;
  say(`${refused} of ${replayed} refused, ${results.length - replayed} not replayable.`);
  return replayed > 0 && refused / replayed <= MAX_REFUSED;
}

const selection = /^\d+$/.test(commits) ? [`--max-count=${commits}`, 'HEAD'] : [commits];
const listing = git(
  repository,
  'log',
  '--first-parent',
  '--min-parents=1',
  '--reverse',
  '--format=%H %s',
  ...selection,
);
const folder = mkdtempSync(join(tmpdir(), 'greenlit-replay-'));
try {
  const place = makePlace(folder);
  const results = [...listing.matchAll(/^(\w+) (.*)/gm)].map(([, commit, subject]) => {
    const result = { commit, ...replay(place, commit) };
    say(
      [commit.slice(0, 7), result.outcome.padEnd(14), (result.route ?? '').padEnd(12), subject.slice(0, 70)].join(' '),
    );
    return result;
  });
  process.exitCode = summarise(results) ? 0 : 1;
} finally {
  if (keep) say(`The clone is in ${folder}.`);
  else rmSync(folder, { recursive: true, force: true });
}
