import { hostsIn, type ResearchPolicy, toolAddress, toolsIn } from '../../model/research.ts';

/** A researcher has no file tools. Its rules go by host, so a path under one is checked after the turn. */
export function researchRights({ allow, deny, servers }: ResearchPolicy): string[] {
  const tools = (addresses: string[]): string[] =>
    Object.keys(servers).flatMap((name) => toolsIn(addresses, name).map((tool) => `mcp__${name}__${tool || '*'}`));
  const fetches = (addresses: string[]): string[] => hostsIn(addresses).map((host) => `WebFetch(domain:${host})`);
  const denied = [...tools(deny), ...fetches(deny.filter((address) => new URL(address).pathname === '/'))];
  const mcpServers = Object.entries(servers).map(([name, server]) => [
    name,
    'url' in server ? { type: 'http', ...server } : { command: server.command[0], args: server.command.slice(1) },
  ]);
  return [
    `--tools=${hostsIn(allow).length > 0 ? 'WebFetch' : ''}`,
    '--permission-mode=dontAsk',
    `--allowedTools=${[...tools(allow), ...fetches(allow)].join(',')}`,
    ...(denied.length > 0 ? [`--disallowedTools=${denied.join(',')}`] : []),
    `--mcp-config=${JSON.stringify({ mcpServers: Object.fromEntries(mcpServers) })}`,
  ];
}

/** The outside address that a tool call goes to, if any. */
export function addressOfCall(name = '', input: Record<string, unknown> = {}): string | undefined {
  if (name === 'WebFetch') return String(input.url);
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && toolAddress(server, tool);
}
