import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Action } from '../../src/model/dashboard.ts';
import { unitName } from '../../src/model/phrases.ts';
import { INTEGRATION } from '../../src/model/plan.ts';
import type { TaskStatus } from '../../src/model/status.ts';
import { source } from '../source.ts';

function useAction(): { busy: boolean; fault: JSX.Element | undefined; send(action: Action): void } {
  const [{ busy, error }, set] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return {
    busy,
    fault: error ? (
      <span class="fault" role="alert">
        {error}
      </span>
    ) : undefined,
    send(action) {
      if (busy) return;
      set({ busy: true });
      source.server?.act(action).then(
        () => set({ busy: false }),
        ({ message }: Error) => set({ busy: false, error: message }),
      );
    },
  };
}

interface ButtonProps {
  action: Action;
  label: string;
  /** What the user must agree to first. */
  warning?: string;
}

export function ActionButton({ action, label, warning }: ButtonProps): JSX.Element | null {
  const { busy, fault, send } = useAction();
  if (!source.server) return null;
  return (
    <>
      <button aria-disabled={busy} onClick={() => (!warning || confirm(warning)) && send(action)}>
        {busy ? `${label}…` : label}
      </button>
      {fault}
    </>
  );
}

export function TaskActions({ task, live }: { task: TaskStatus; live: boolean }): JSX.Element {
  const { id, state, leftOut } = task;
  const warning = live ? 'The run stops and carries on at once. Turns in progress are taken again.' : undefined;
  const stopped = state === 'failed' || state === 'skipped';
  const skippable = id !== INTEGRATION && state !== 'landed' && state !== 'skipped' && !leftOut;
  return (
    <span class="actions">
      {stopped && <ActionButton action={{ type: 'retry', task: id }} label="Retry" warning={warning} />}
      {skippable && <ActionButton action={{ type: 'skip', task: id }} label="Skip" warning={warning} />}
    </span>
  );
}

export function AnswerForm({ task, live }: { task: string; live: boolean }): JSX.Element | null {
  const { busy, fault, send } = useAction();
  const [text, setText] = useState('');
  if (!source.server) return null;
  const submit = (event: Event): void => {
    event.preventDefault();
    send({ type: 'answer', task, text });
  };
  return (
    <form class="answer" onSubmit={submit}>
      <textarea
        aria-label={`Your answer for ${unitName(task)}`}
        placeholder="Your answer. Ctrl+Enter sends it."
        rows={2}
        required
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
      />
      <button class="primary" aria-disabled={busy}>
        {live ? 'Answer' : 'Answer and carry on'}
      </button>
      {fault}
    </form>
  );
}
