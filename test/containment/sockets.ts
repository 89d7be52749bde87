import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

export async function listening(...address) {
  const server = createServer((socket) => socket.end('answered'));
  await once(server.listen(...address), 'listening');
  onTestFinished(() => void server.close());
  return server.address();
}

/** A shell command that prints the server's answer. */
export const connect = (target) => `node -e "net.connect(${target}).pipe(process.stdout)"`;
