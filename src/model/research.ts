export const POLICY_FILE = 'MCP_POLICY.md';

export type McpServer = { command: string[] } | { url: string };

/** What a researcher may use. An address is a URL, or `mcp://server/tool`, and takes in all that lies under it. */
export interface ResearchPolicy {
  allow: string[];
  /** These outrank `allow`. */
  deny: string[];
  /** Those that `allow` names. */
  servers: Record<string, McpServer>;
}

export const toolAddress = (server: string, tool = ''): string => `mcp://${server}/${tool === '*' ? '' : tool}`;

/** A source as people write it: a host, `*.host`, or a URL. */
export function sourceAddress(written: string): string | undefined {
  const address = (/^https?:\/\//i.test(written) ? written : `https://${written}`).replace(/\/\*+$/, '/');
  const url = parsed(address);
  const isHost = /^(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)+$|^localhost$/.test(url?.hostname ?? '');
  return url && isHost && !url.username ? `${url.origin}${url.pathname}` : undefined;
}

export function permits({ allow, deny }: Pick<ResearchPolicy, 'allow' | 'deny'>, address: string): boolean {
  const url = parsed(address);
  if (!url || url.username || /%2f|%5c/i.test(url.pathname)) return false;
  return allow.some((entry) => takesIn(new URL(entry), url)) && !deny.some((entry) => takesIn(new URL(entry), url));
}

function takesIn(entry: URL, url: URL): boolean {
  const sameKind = entry.protocol === 'mcp:' ? url.protocol === 'mcp:' : /^https?:$/.test(url.protocol);
  const sameHost = entry.host.startsWith('*.') ? url.host.endsWith(entry.host.slice(1)) : url.host === entry.host;
  return sameKind && sameHost && `${url.pathname}/`.startsWith(entry.pathname.replace(/\/?$/, '/'));
}

const parsed = (address: string): URL | undefined => (URL.canParse(address) ? new URL(address) : undefined);

export const hostsIn = (addresses: string[]): string[] => [
  ...new Set(addresses.filter((each) => each.startsWith('http')).map((each) => new URL(each).hostname)),
];

/** An empty name stands for all of the server's tools. */
export const toolsIn = (addresses: string[], server: string): string[] =>
  addresses
    .filter((each) => each.startsWith(toolAddress(server)))
    .map((each) => each.slice(toolAddress(server).length));
