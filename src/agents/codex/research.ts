import { type ResearchPolicy, toolAddress, toolsIn } from '../../model/research.ts';
import { quoted } from './rights.ts';

/** Settings of one name are merged, so these must not share a name with a server of the user's. */
const PREFIX = 'greenlit-';

/** Entries of the `mcp_servers` table. A tool that is not enabled is never shown to the model. */
export function researchServers({ allow, deny, servers }: ResearchPolicy): string[] {
  return Object.entries(servers).map(([name, server]) => {
    const tools = toolsIn(allow, name);
    const settings = {
      ...('url' in server ? server : { command: server.command[0], args: server.command.slice(1) }),
      ...(!tools.includes('') && { enabled_tools: tools }),
      disabled_tools: toolsIn(deny, name),
      default_tools_approval_mode: 'approve',
      required: true,
    };
    const entries = Object.entries(settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    return `${quoted(PREFIX + name)}={${entries.join(',')}}`;
  });
}

export const addressOfCall = (server: string, tool: string | undefined): string =>
  toolAddress(server.startsWith(PREFIX) ? server.slice(PREFIX.length) : server, tool);
