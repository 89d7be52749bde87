import type { Launcher } from '../process/supervisor.ts';

const DENIAL = process.platform === 'darwin' ? /operation not permitted/i : /read-only file system/i;
const ADVICE =
  'A command failed after a write was refused, probably by the sandbox. If your project needs that path, add it to sandbox.writable in greenlit.yaml.';

/** The system's error does not mention the sandbox, so the first command that fails with it gets an explanation. */
export function explainingDenials(launcher: Launcher, notify: (message: string) => void): Launcher {
  let explained = false;
  return {
    async run(spec) {
      let denied = false;
      const result = await launcher.run({
        ...spec,
        onLine(line, stream, controls) {
          denied ||= DENIAL.test(line);
          spec.onLine(line, stream, controls);
        },
      });
      if (denied && result.exitCode !== 0 && !explained) {
        explained = true;
        notify(ADVICE);
      }
      return result;
    },
  };
}
