import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropic, openai } from './wire.ts';

const WIRES = { '/v1/messages': anthropic, '/v1/responses': openai };
/** The line that opens a prompt's instruction. It tells a prompt from the text that the programs add. */
export const HEADING =
  /^# ([a-z-]+): (code|effects|tests|research|plan|red|green|fix|review|spec|evidence|verify|contract)(?:, task (\S+))?$/m;

/**
 * A model on loopback. `script(request)` returns the whole turn's actions (see wire.ts), and each request gets the next
 * one. An action `{ status, error, headers }` is an HTTP failure. A request holds the conversation's `prompts`, and the
 * tool `results` since the last of them.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const wire = WIRES[incoming.url.split('?')[0]];
    if (!wire || incoming.method !== 'POST') return response.writeHead(404).end();
    const body = await json(incoming);
    const request = { body, tools: wire.tools(body), prompts: [], results: [] };
    for (const { text, result } of wire.history(body)) {
      if (result !== undefined) request.results.push(result);
      else if (HEADING.test(text)) Object.assign(request, { prompts: [...request.prompts, text], results: [] });
    }
    requests.push(request);
    const action = (await script(request))[request.results.length] ?? { say: 'That is all.' };
    if (action.status) {
      response.writeHead(action.status, { 'content-type': 'application/json', ...action.headers });
      return response.end(JSON.stringify({ type: 'error', error: action.error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of wire.events(action, body)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
