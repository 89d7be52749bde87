import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scratchRepository, writeFiles } from '../../support/scratch.ts';
import { startModel } from './model-server.ts';

export const AGENTS = ['claude', 'codex'];
export const pinned = (agent) => join(import.meta.dirname, '../node_modules/.bin', agent);
const SYSTEM_PATH = ['/usr/bin', '/bin'];

/** A user's repository, home and environment: one of the suite's own agents on PATH, signed in to a scripted model. */
export async function liveMachine(agent, files, script, parent = '/var/tmp') {
  if (!existsSync(pinned(agent))) throw new Error(`${agent} is not installed. Run the suite with: npm run test:live`);
  const foreign = SYSTEM_PATH.flatMap((folder) => AGENTS.map((name) => join(folder, name))).find(existsSync);
  if (foreign) throw new Error(`The live suite runs only its own agents, and ${foreign} could be taken for one.`);

  // By default not under /tmp, where Codex's sandbox leaves whatever is not the user's writable.
  vi.stubEnv('TMPDIR', parent);
  const repository = scratchRepository(files);
  vi.unstubAllEnvs();
  const model = await startModel(script);
  onTestFinished(model.close);

  const bin = join(repository.scratch, 'bin');
  mkdirSync(bin);
  symlinkSync(pinned(agent), join(bin, agent));
  for (const name of ['node', 'npm']) symlinkSync(join(dirname(process.execPath), name), join(bin, name));
  const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`;
  writeFiles(repository.env.HOME, { '.codex/config.toml': codexConfig });
  const env = {
    ...repository.env,
    PATH: [bin, ...SYSTEM_PATH].join(':'),
    SCRIPTED_KEY: 'dummy',
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: model.url,
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  return { ...repository, env, bin, model };
}
