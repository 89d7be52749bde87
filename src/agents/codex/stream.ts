import type { Memory, TurnOutcome } from '../../model/agent.ts';
import { brief, type Listener, parseObject, sinceLastTurn, type StreamReader } from '../reader.ts';
import { faultOfFailure, faultOfRetry } from './faults.ts';
import { addressOfCall } from './research.ts';

interface Item {
  id?: string;
  type?: string;
  text?: string;
  message?: string;
  command?: string;
  server?: string;
  tool?: string;
  exit_code?: number | null;
  changes?: { path: string; kind: string }[];
}

/** The fields of `codex exec --json` events that the adapter reads. */
interface CodexEvent {
  type?: string;
  thread_id?: string;
  item?: Item;
  message?: string;
  error?: { message?: string };
  /** The whole thread's, not the turn's. */
  usage?: { input_tokens: number; output_tokens: number };
}

export function readCodex(earlier: Memory | undefined, listener: Listener): StreamReader {
  let memory = earlier;
  let end: TurnOutcome | undefined;
  let calls: string[] | undefined;
  let lastMessage = '';
  const running = new Set<string | undefined>();

  function readItem(item: Item, completed: boolean): void {
    if (item.type === 'command_execution') {
      if (completed) running.delete(item.id);
      else running.add(item.id);
      listener.setBusy(running.size > 0);
      if (!completed) listener.log(brief(`> ${item.command}`));
      if (item.exit_code) listener.log(`! Exit code ${item.exit_code}`);
    }
    if (!completed) return;
    for (const change of item.changes ?? []) listener.log(brief(`> ${change.kind} ${change.path}`));
    if (item.type === 'mcp_tool_call' && item.server) {
      (calls ??= []).push(addressOfCall(item.server, item.tool));
      listener.log(brief(`> ${calls.at(-1)}`));
    }
    if (item.type === 'error') listener.log(brief(`! ${item.message}`));
    if (item.type === 'agent_message') {
      lastMessage = item.text ?? '';
      listener.log(brief(lastMessage));
    }
  }

  function complete(total: CodexEvent['usage']): void {
    end = { report: parseObject(lastMessage) };
    if (!total) return;
    end.usage = {
      inputTokens: sinceLastTurn(total.input_tokens, earlier?.inputTokens),
      outputTokens: sinceLastTurn(total.output_tokens, earlier?.outputTokens),
    };
    memory = { ...memory, inputTokens: total.input_tokens, outputTokens: total.output_tokens };
  }

  return {
    read(line) {
      const event: CodexEvent = parseObject(line) ?? {};
      if (event.type === 'thread.started' && event.thread_id) {
        memory = { ...memory, thread: event.thread_id };
        listener.remember(memory);
      } else if (event.item && event.type !== 'item.updated') {
        readItem(event.item, event.type === 'item.completed');
      } else if (event.type === 'error' && event.message) {
        listener.log(brief(`! ${event.message}`));
        const fault = faultOfRetry(event.message);
        if (fault) end = { fault };
      } else if (event.type === 'turn.failed') {
        // Ending Codex over a fault can fail the turn a second time, for a less telling reason.
        end ??= { fault: faultOfFailure(event.error?.message ?? 'Codex gave no reason.') };
      } else if (event.type === 'turn.completed') {
        complete(event.usage);
      }
    },
    concluded: () => end !== undefined,
    outcome: () => ({ ...end, calls, memory }),
  };
}
