import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { RunFolder } from '../api/run-folder.ts';
import { updates } from '../api/watch.ts';
import { Repository } from '../git/repository.ts';
import { GreenlitError } from '../model/errors.ts';
import { guard } from './guard.ts';
import { renderPage } from './page.ts';
import { maskOf, readDiff, readLog } from './run-files.ts';
import type { Steering } from './steering.ts';

const COMMIT = z.string().regex(/^[0-9a-f]{40,64}$/);
const CHANGE = z.object({ base: COMMIT, head: COMMIT });
const LOG = z.object({ path: z.string(), page: z.coerce.number().int().positive().optional() });
const ACTION = z.union([
  z.object({ type: z.literal('answer'), task: z.string(), text: z.string() }),
  z.object({ type: z.enum(['retry', 'skip']), task: z.string() }),
  z.object({ type: z.enum(['stop', 'carry-on']) }),
]);
const RECONNECT_MS = 1000;

export type Routes = Hono<{ Bindings: HttpBindings; Variables: { run: RunFolder } }>;

export function routes({ cwd, token, steering }: { cwd: string; token: string; steering: Steering }): Routes {
  const app: Routes = new Hono();
  app.use(guard(token));
  app.onError((error, context) => {
    if (error instanceof GreenlitError) return context.text(`${error.message} ${error.hint}`, 409);
    if (error instanceof z.ZodError) return context.text(z.prettifyError(error), 400);
    return context.text(error.message, error instanceof SyntaxError ? 400 : 500);
  });

  app.get('/', (context) => context.html(renderPage()));
  app.get('/runs', async (context) => context.json(RunFolder.all(await Repository.open(cwd)).map(({ name }) => name)));

  app.use('/run/*', async (context, next) => {
    context.set('run', await RunFolder.select({ cwd, run: context.req.query('run') }));
    await next();
  });

  app.get('/run/events', (context) =>
    streamSSE(context, async (stream) => {
      const left = new AbortController();
      stream.onAbort(() => left.abort());
      const after = Number(context.req.header('Last-Event-ID')) || 0;
      let wasLive: boolean | undefined;
      for await (const { json, seen, live } of updates(context.var.run, after, left.signal)) {
        if (json === '[]' && live === wasLive) continue;
        wasLive = live;
        await stream.writeSSE({ id: String(seen), retry: RECONNECT_MS, data: `{"live":${live},"events":${json}}` });
      }
    }),
  );

  app.get('/run/log', async (context) => {
    const { path, page } = LOG.parse(context.req.query());
    const log = await readLog(context.var.run.path, path, page);
    return log ? context.json(log) : context.text('The run has no such log.', 404);
  });

  app.get('/run/diff', async (context) => {
    const { run } = context.var;
    return context.json(await readDiff(run, CHANGE.parse(context.req.query()), await maskOf(run)));
  });

  app.post('/run/actions', async (context) => {
    await steering.act(context.var.run, ACTION.parse(await context.req.json()));
    return context.json({});
  });
  return app;
}
