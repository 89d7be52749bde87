import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { graph, planOf, project, timed, writeFiles } from './project.mjs';

const EIGHT = graph(8, (id) => ({ 5: [1, 2], 6: [3, 4], 7: [5, 6], 8: [5, 6] })[id] ?? []);
const chain = (count) => graph(count, (id) => (id > 1 ? [id - 1] : []));
/** Five lanes side by side, each task needing the one before it in its lane. */
const lanes = (count) => graph(count, (id) => (id > 5 ? [id - 5] : []));
const LATENCIES = [4, 8, 6];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const times = (ratio) => `${ratio.toFixed(2)}x`;
const seconds = (value) => `${value.toFixed(value < 10 ? 2 : 1)} s`;
const row = (measure, figure, target, met) => ({ measure, figure, target, met });

async function withProject(options, use) {
  const made = project(options);
  try {
    return await use(made);
  } finally {
    made.remove();
  }
}

const runSeconds = (options, ...flags) =>
  withProject(options, async ({ greenlit }) => (await greenlit('run', 'plan.md', ...flags)).seconds);

async function peer() {
  const { sandcastleSeconds } = await import('./sandcastle.mjs');
  const theirs = await sandcastleSeconds({ tasks: EIGHT, writeSeconds: 12, reviewSeconds: 6 });
  const ours = await runSeconds({ tasks: EIGHT, latencies: LATENCIES });
  return [
    row(
      'Eight tasks, against the floor of 42 s',
      `${seconds(ours)}, ${times(ours / 42)}`,
      'at most 1.15x',
      ours / 42 <= 1.15,
    ),
    row(
      'The same, against sandcastle',
      `${seconds(theirs)}, ${times(theirs / ours)}`,
      'at least 2x',
      theirs / ours >= 2,
    ),
  ];
}

async function pureChain() {
  const ratio = (await runSeconds({ tasks: chain(8), latencies: LATENCIES })) / (8 * 12 + 6);
  return [row('A chain of 8, against writing and one review', times(ratio), 'at most 1.15x', ratio <= 1.15)];
}

/** The runs mostly sleep, so all of them go at once. */
async function profiles({ plans }) {
  if (!plans) throw new Error('The profiles measure needs --plans <folder of plans>.');
  const graphs = await withProject({ tasks: chain(1) }, async ({ greenlit }) => {
    const found = [];
    for (const file of readdirSync(plans))
      found.push(JSON.parse((await greenlit('check', resolve(plans, file), '--json')).stdout).units);
    return found.filter((units) => units.length > 0);
  });
  const ratios = await Promise.all(
    graphs.map(async (units, nth) => {
      const number = new Map(units.map(({ id }, at) => [id, String(at + 1)]));
      const tasks = units.map(({ id, dependsOn }) => ({
        id: number.get(id),
        needs: dependsOn.flatMap((need) => number.get(need) ?? []),
      }));
      const sentBack = tasks
        .map(({ id }) => id)
        .filter((id) => createHash('sha1').update(`${nth} ${id}`).digest()[0] < 0.3 * 256);
      const config = {
        reviewers: { third: { prompt: 'third.md' } },
        roles: { default: 'scripted', 'pre-flight': 'none' },
      };
      const options = {
        tasks,
        sentBack,
        latencies: [2, 4, 3],
        config,
        files: { 'third.md': 'Look for security holes.\n' },
      };
      const [fast, strict] = await Promise.all([runSeconds(options), runSeconds(options, '--profile', 'strict')]);
      return strict / fast;
    }),
  );
  const figure = `median ${times(median(ratios))}, from ${times(Math.min(...ratios))} to ${times(Math.max(...ratios))}`;
  return [row(`Default against strict, on ${ratios.length} plans`, figure, 'at least 2.5x', median(ratios) >= 2.5)];
}

async function engine() {
  const { sandcastleSeconds } = await import('./sandcastle.mjs');
  const tasks = lanes(20);
  const theirs = (await sandcastleSeconds({ tasks, writeSeconds: 0, reviewSeconds: 0 })) / tasks.length;
  const small = (await runSeconds({ tasks })) / tasks.length;
  const sources = Object.fromEntries(
    Array.from({ length: 50_000 }, (_, at) => [`lib/${at % 500}/${at}.js`, `export default ${at};\n`]),
  );
  // 30,000 files of 10 KB, as a set-up command would leave them.
  const setup =
    'for n in $(seq 300); do mkdir -p node_modules/$n && head -c 1024000 /dev/zero | split -b 10240 - node_modules/$n/f; done';
  const large = await withProject(
    { tasks: lanes(10), config: { setup }, files: { ...sources, '.gitignore': 'node_modules\n' } },
    async ({ root, greenlit }) => {
      await greenlit('run', 'plan.md');
      writeFiles(root, {
        'warm.md': planOf(lanes(10)).replace('Benchmark', 'Warm').replaceAll('Write part', 'Make part'),
      });
      return (await greenlit('run', 'warm.md')).seconds / 10;
    },
  );
  return [
    row(
      'Engine time for each task',
      `${seconds(small)}; sandcastle ${seconds(theirs)}`,
      "below sandcastle's",
      small < theirs,
    ),
    row(
      'The same with 50,000 files and 300 MB of dependencies',
      `${seconds(large)}, ${times(large / theirs)} sandcastle's`,
      'at most 3x',
      large / theirs <= 3,
    ),
  ];
}

async function scale() {
  const hundred = (await runSeconds({ tasks: lanes(100) })) / 100;
  return withProject({ tasks: lanes(1000) }, async ({ greenlit }) => {
    const ran = await greenlit('run', 'plan.md');
    const each = ran.seconds / 1000;
    const [resume, status] = [(await greenlit('run', 'plan.md')).seconds, (await greenlit('status')).seconds];
    return [
      row(
        'Time for each task, 1,000 against 100',
        `${seconds(each)}, ${times(each / hundred)}`,
        'at most 1.3x',
        each / hundred <= 1.3,
      ),
      row('Peak memory over 1,000 tasks', `${ran.megabytes.toFixed(0)} MB`, 'under 200 MB', ran.megabytes < 200),
      row('Resuming that run', seconds(resume), 'under 1 s', resume < 1),
      row('`status` of that run', seconds(status), 'under 1 s', status < 1),
    ];
  });
}

const startUp = () =>
  withProject({ tasks: EIGHT }, async ({ greenlit, root, env }) => {
    await greenlit('run', 'plan.md');
    const commands = [
      [['--version'], 2],
      [['status'], 3],
      [['check', 'plan.md'], 4],
    ];
    const samples = { bare: [], ...Object.fromEntries(commands.map(([[name]]) => [name, []])) };
    for (let round = 0; round < 15; round++) {
      samples.bare.push((await timed([process.execPath, '-e', '0'], { cwd: root, env })).seconds);
      for (const [args] of commands) samples[args[0]].push((await greenlit(...args)).seconds);
    }
    return commands.map(([[name], most]) => {
      const ratio = median(samples[name]) / median(samples.bare);
      return row(
        `\`${name}\`, against \`node -e 0\``,
        `${(median(samples[name]) * 1000).toFixed(0)} ms, ${times(ratio)}`,
        `at most ${most}x`,
        ratio <= most,
      );
    });
  });

async function bytes() {
  const { greenlit, plain } = await (await import('./review-bytes.mjs')).reviewBytes();
  const figure = `${(greenlit / 1000).toFixed(1)} KB against ${(plain / 1000).toFixed(1)} KB, ${times(greenlit / plain)}`;
  return [row('Bytes sent for a review, against `claude -p`', figure, 'at most 0.5x', greenlit / plain <= 0.5)];
}

export const MEASURES = { peer, chain: pureChain, profiles, engine, scale, 'start-up': startUp, bytes };
