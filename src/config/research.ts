import type { Config } from '../model/config.ts';
import { permits, POLICY_FILE, type ResearchPolicy, sourceAddress, toolAddress, toolsIn } from '../model/research.ts';
import { isPath } from './guardrails/names.ts';
import { readStatements, type Statement } from './statements.ts';

const DENIES =
  /\b(?:not|never|no|don't|cannot|den(?:y|ied)|deny-?list|disallow\w*|unapproved|forbid\w*|block\w*|banned|prohibit\w*|avoid|disabled|restricted|except|exclud\w+|ask|approval|confirm\w*|unless)\b|❌|🚫|⛔/iu;
const ALLOWS = /\b(?:allow(?:ed|s|-?list)?|permit(?:ted)?|approved|whitelist|may use)\b|✅/iu;
const SORTS = /^\W*(?:(?:mcp|web|sources|tools|servers|sites|domains|hosts|docs|documentation)\W*)*$/i;
const COLUMN = /allow|permit|approved/i;
const WORD = /[^\s`,;<>()[\]|"]+/g;
const TOOL = /^mcp__([\w-]+?)(?:__([\w*-]+))?$/;

/** What the config and MCP_POLICY.md allow between them. Whatever is in doubt is not allowed. */
export function researchPolicy({ research }: Config, text = ''): { policy: ResearchPolicy; notices: string[] } {
  const { sources = [], tools = [], servers = {} } = research ?? {};
  const known = Object.keys(servers);
  const allow = [...sources.map((source) => sourceAddress(source)!), ...tools.map((tool) => toolNamed(tool, known)!)];
  const deny: string[] = [];
  const notices: string[] = [];
  const { statements } = readStatements(text);
  for (const statement of statements) {
    const verdict = verdictOf(statement);
    const found = addressesIn(statement, known, verdict === 'deny');
    if (verdict) (verdict === 'allow' ? allow : deny).push(...found);
    else if (found.length > 0)
      notices.push(
        `${POLICY_FILE}:${statement.line} does not say that ${found.join(', ')} is allowed, so it allows nothing.`,
      );
  }
  const usable = [...new Set(allow)].filter((address) => {
    const server = /^mcp:\/\/([^/]+)/.exec(address)?.[1];
    if (server === undefined || known.includes(server)) return permits({ allow, deny }, address);
    notices.push(`${POLICY_FILE} allows ${address}, but research.servers in greenlit.yaml has no "${server}".`);
    return false;
  });
  const used = Object.entries(servers).filter(([name]) => toolsIn(usable, name).length > 0);
  return { policy: { allow: usable, deny, servers: Object.fromEntries(used) }, notices };
}

/** `mcp__docs__search`, or for a known server `docs.search`, `docs/search`, `docs:search` or `docs`. */
export function toolNamed(word: string, servers: string[]): string | undefined {
  const [, server, tool] = TOOL.exec(word) ?? /^([\w-]+)(?:[./:]([\w*-]+))?$/.exec(word) ?? [];
  return server !== undefined && (TOOL.test(word) || servers.includes(server)) ? toolAddress(server, tool) : undefined;
}

function verdictOf({ text, under, cells }: Statement): 'allow' | 'deny' | undefined {
  // The words in a name say nothing: `allow.example.com`, `mcp__db__block`.
  const said = [text, ...under.map((above) => above.text)].map((each) => each.replace(/`[^`]*`|\S+[./_]\w\S*/g, ''));
  if (said.some((each) => DENIES.test(each))) return 'deny';
  const answer = cells?.slice(1).find(({ column }) => COLUMN.test(column))?.text;
  if (answer !== undefined) return /^(?:yes|y|true|allowed|✓|✔|✅)\W*$/iu.test(answer) ? 'allow' : undefined;
  // "Sources" under "Allowed" only sorts them. Any other heading in between may mean something else.
  const nearest = said.slice(1).findLast((each) => !SORTS.test(each)) ?? '';
  return [said[0]!, nearest, cells?.[0]?.column ?? ''].some((each) => ALLOWS.test(each)) ? 'allow' : undefined;
}

function addressesIn({ text, cells }: Statement, servers: string[], denying: boolean): string[] {
  // What follows the names is a remark, which may name what is not meant to be allowed.
  const names = denying ? text : cells ? cells[0]!.text : text.split(/ [—–-] /)[0]!;
  const words = (names.match(WORD) ?? []).map((word) => word.replace(/[.:!]+$/, ''));
  const quoted = [...text.matchAll(/`([^`]+)`/g)].map(([, name]) => name!);
  return words.flatMap((word) => {
    // "`docs`: `search`, `fetch`" is about those tools, and not the whole server.
    if (servers.includes(word)) {
      const tools = quoted.filter((name) => /^[\w-]+$/.test(name) && !toolNamed(name, servers));
      if (tools.length > 0) return tools.map((tool) => toolAddress(word, tool));
      const whole = denying || !/\bonly\b/i.test(text);
      return whole && (quoted.includes(word) || words.length === 1) ? [toolAddress(word)] : [];
    }
    const isHost = /^https?:/i.test(word) || (/^[^/]+\.[a-z]{2,}(?:[:/]|$)/.test(word) && !isFile(word));
    return toolNamed(word, servers) ?? (isHost ? sourceAddress(word) : undefined) ?? [];
  });
}

/** Some hosts end as source files do, and `docs.rs` is the best known. */
const isFile = (word: string): boolean => !/^\*\.|\/|^docs\./.test(word) && isPath(word);
