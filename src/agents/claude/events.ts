export interface Tokens {
  input_tokens?: number;
  cache_creation_input_tokens?: number;
  cache_read_input_tokens?: number;
  output_tokens?: number;
}

export interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

/** The fields of Claude Code's `stream-json` events that the adapter reads. */
export interface ClaudeEvent {
  type?: string;
  subtype?: string;
  session_id?: string;
  /** The class of a failed request, on `api_retry` and on the message that announces the failure. */
  error?: string;
  message?: { id?: string; content?: Block[] | string; usage?: Tokens };

  error_status?: number | null;
  retry_delay_ms?: number;
  rate_limit_info?: { status?: string; isUsingOverage?: boolean };

  is_error?: boolean;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  api_error_status?: number | null;
  terminal_reason?: string;
  usage?: Tokens;
  total_cost_usd?: number;
}
