import type { Memory, TurnOutcome, Usage } from '../../model/agent.ts';
import { brief, type Listener, parseObject, sinceLastTurn, type StreamReader } from '../reader.ts';
import type { Block, ClaudeEvent, Tokens } from './events.ts';
import { faultOfResult, faultOfRetry, type Trouble } from './faults.ts';
import { addressOfCall } from './research.ts';

export function readClaude(earlier: Memory | undefined, listener: Listener): StreamReader {
  let memory = earlier;
  let end: TurnOutcome | undefined;
  let calls: string[] | undefined;
  const trouble: Trouble = {};
  const running = new Set<string | undefined>();
  /** By message, for a turn that is cut short before the result that sums them. */
  const tokens = new Map<string | undefined, Tokens>();

  function readBlock(block: Block, fromModel: boolean): void {
    if (fromModel && block.type === 'text' && block.text) listener.log(brief(block.text));
    if (block.type === 'tool_use') listener.log(brief(`> ${block.name} ${subjectOf(block.input ?? {})}`));
    const address = block.type === 'tool_use' && addressOfCall(block.name, block.input);
    if (address) (calls ??= []).push(address);
    if (block.is_error && typeof block.content === 'string') listener.log(brief(`! ${block.content}`));
    if (block.type === 'tool_use' && block.name === 'Bash') running.add(block.id);
    if (block.type === 'tool_result') running.delete(block.tool_use_id);
    listener.setBusy(running.size > 0);
  }

  function readResult(event: ClaudeEvent): void {
    const usage = usageOf(event.usage ? [event.usage] : [...tokens.values()]);
    if (event.total_cost_usd && memory) {
      usage.costUsd = sinceLastTurn(event.total_cost_usd, earlier?.costUsd);
      memory = { ...memory, costUsd: event.total_cost_usd };
    }
    const fault = faultOfResult(event, trouble);
    end = fault ? { fault, usage } : { report: event.structured_output, usage };
  }

  return {
    read(line) {
      const event: ClaudeEvent = parseObject(line) ?? {};
      if (event.subtype === 'init' && event.session_id) {
        memory = { ...memory, session: event.session_id };
        listener.remember(memory);
      } else if (event.subtype === 'api_retry') {
        listener.log(`! The request failed (${event.error_status ?? event.error}).`);
        const fault = faultOfRetry(event, trouble);
        if (fault) end = { fault };
      } else if (event.type === 'rate_limit_event') {
        trouble.outOfAllowance = event.rate_limit_info?.status === 'rejected' && !event.rate_limit_info.isUsingOverage;
      } else if (event.type === 'result') {
        readResult(event);
      } else if (Array.isArray(event.message?.content)) {
        const fromModel = event.type === 'assistant';
        if (fromModel) trouble.error = event.error;
        if (event.message.usage) tokens.set(event.message.id, event.message.usage);
        for (const block of event.message.content) readBlock(block, fromModel);
      }
    },
    concluded: () => end !== undefined,
    outcome: () => ({ usage: tokens.size > 0 ? usageOf([...tokens.values()]) : undefined, ...end, calls, memory }),
  };
}

function subjectOf(input: Record<string, unknown>): string {
  const subject = input.command ?? input.file_path ?? input.pattern;
  return typeof subject === 'string' ? subject : JSON.stringify(input);
}

function usageOf(counts: Tokens[]): Usage {
  const sum = (key: keyof Tokens): number => counts.reduce((total, count) => total + (count[key] ?? 0), 0);
  return {
    inputTokens: sum('input_tokens') + sum('cache_creation_input_tokens') + sum('cache_read_input_tokens'),
    outputTokens: sum('output_tokens'),
  };
}
