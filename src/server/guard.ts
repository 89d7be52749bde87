import { timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';

const HEADERS = {
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

/** The port is left open, so that the page also works through a forwarded one. */
const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** The token travels in the address and not in a cookie, which a browser would hand to every other local port. */
export function guard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const expected = Buffer.from(token);
  return async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const { host = '', origin } = context.env.incoming.headers;
    if (!LOOPBACK.test(host)) return context.text('The dashboard answers only as 127.0.0.1 or localhost.', 403);
    if (origin !== undefined && origin !== `http://${host}`)
      return context.text('The dashboard answers only its own page.', 403);
    const given = Buffer.from(context.req.query('token') ?? '');
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      return context.text('The token is missing or wrong. Open the whole address that greenlit printed.', 401);
    return next();
  };
}
