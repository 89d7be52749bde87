import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { GreenlitError } from '../model/errors.ts';
import { routes } from './routes.ts';
import { Steering } from './steering.ts';

const HOST = '127.0.0.1';

export interface Dashboard {
  /** The page of this run. It holds the token. */
  address(run: string): string;
  /** Resolves once no run that the page started is left, with the exit code of the last. */
  idle(): Promise<number | undefined>;
  /** Stops the runs that the page started, and resolves as `idle` does. */
  close(): Promise<number | undefined>;
}

/** Serves every run of the repository at `cwd`, on a free port by default. */
export async function serveDashboard(cwd: string, port = 0): Promise<Dashboard> {
  const token = randomBytes(24).toString('base64url');
  const steering = new Steering();
  const { fetch } = routes({ cwd, token, steering });
  const server = createServer(getRequestListener(fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (cause) {
    throw new GreenlitError('usage', `The dashboard cannot listen: ${(cause as Error).message}`, {
      hint: 'Give another --port, or none for a free one.',
      cause,
    });
  }
  const origin = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  return {
    address: (run) => `${origin}/?${new URLSearchParams({ run, token })}`,
    idle: () => steering.idle(),
    async close() {
      const exitCode = await steering.close();
      server.close().closeAllConnections();
      return exitCode;
    },
  };
}
