// The two providers' streaming protocols, reduced to what a script needs.
// An action is { run: command }, { read: path }, { write: path, content }, { mcp: [server, tool] },
// { fetch: url } (Claude Code only), { say: text } or { report: object }.
import { randomUUID } from 'node:crypto';

export const TOKENS = { input: 100, output: 10 };

export const failure = (status, type, message, more = {}) => ({ status, error: { type, message, ...more } });

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

function claudeCall({ run, read, write, content, report, mcp, fetch }) {
  if (mcp) return [`mcp__${mcp.join('__')}`, {}];
  if (fetch) return ['WebFetch', { url: fetch, prompt: 'Read it' }];
  if (run) return ['Bash', { command: run }];
  if (read) return ['Read', { file_path: read }];
  return write ? ['Write', { file_path: write, content }] : ['StructuredOutput', report];
}

export const anthropic = {
  tools: (body) => (body.tools ?? []).map((tool) => tool.name),

  history: (body) =>
    body.messages
      .filter((message) => message.role === 'user')
      .flatMap(({ content }) => (typeof content === 'string' ? [{ text: content }] : content))
      .map((part) => (part.type === 'tool_result' ? { result: textOf(part.content) } : { text: part.text ?? '' })),

  events(action, body) {
    const [name, input] = claudeCall(action);
    const [block, delta, stop_reason] = action.say
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: action.say }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${randomUUID()}`, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          'tool_use',
        ];
    const usage = { input_tokens: TOKENS.input, output_tokens: 0 };
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: body.model, content: [] };
    return [
      { type: 'message_start', message: { ...message, usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: TOKENS.output } },
      { type: 'message_stop' },
    ];
  },
};

const patch = ({ write, content }) =>
  `*** Begin Patch\n*** Add File: ${write}\n${content.trimEnd().replaceAll(/^/gm, '+')}\n*** End Patch`;

const namesOf = (tools = []) =>
  tools.flatMap((tool) => [
    tool.name ?? tool.type,
    ...namesOf(tool.tools),
    // Tools that are called from the JavaScript of `exec` are declared in its description.
    ...Array.from((tool.description ?? '').matchAll(/^### `(\w+)`/gm), (match) => match[1]),
  ]);

export const openai = {
  tools: (body) => namesOf([body, ...body.input].flatMap((item) => item.tools ?? [])),

  history: (body) =>
    body.input.flatMap((item) => {
      if (item.type?.endsWith('call_output')) return [{ result: textOf(item.output) }];
      return item.role === 'user' ? [{ text: textOf(item.content) }] : [];
    }),

  events(action) {
    const cmd = action.read ? `cat ${action.read}` : action.run;
    const call = action.mcp
      ? `tools.mcp__greenlit_${action.mcp.join('__')}({})`
      : cmd
        ? `tools.exec_command(${JSON.stringify({ cmd, login: false, yield_time_ms: 30_000 })})`
        : action.write && `tools.apply_patch(${JSON.stringify(patch(action))})`;
    const input = `// @exec: {"yield_time_ms": 60000}\ntext(await ${call})`;
    const content = [{ type: 'output_text', text: action.say ?? JSON.stringify(action.report) }];
    const item = call
      ? { type: 'custom_tool_call', call_id: `call_${randomUUID()}`, name: 'exec', input }
      : { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content };
    const id = `resp_${randomUUID()}`;
    const usage = {
      input_tokens: TOKENS.input,
      output_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};
