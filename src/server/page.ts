import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Snapshot } from '../model/dashboard.ts';

/** The build puts the page's script and styles in a folder beside every chunk. */
const BUILT = join(fileURLToPath(import.meta.url), '../web');
const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E%3Ccircle cx='1' cy='1' r='.8' fill='%231a9f5b'/%3E%3C/svg%3E";

const built = (extension: string): string =>
  readdirSync(BUILT)
    .filter((file) => file.endsWith(extension))
    .sort()
    .map((file) => readFileSync(join(BUILT, file), 'utf8'))
    .join('\n');

const allowed = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** The whole page as one document. With a snapshot it is a report, which may connect to nothing. */
export function renderPage(snapshot?: Snapshot): string {
  const script = built('.js');
  const style = built('.css');
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    `connect-src ${snapshot ? "'none'" : "'self'"}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  // With no "<" left, no text can end the element. Control codes go too, because a report may be printed to a terminal.
  const data = JSON.stringify(snapshot ?? null).replace(
    /[<\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>greenlit</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. <code>greenlit status</code> shows the same run as text.</noscript>
<script type="application/json" id="snapshot">${data}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
