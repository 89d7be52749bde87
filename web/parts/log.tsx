import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useLoaded, useTick } from '../hooks.ts';
import { source } from '../source.ts';
import { Empty } from './basics.tsx';

/** Opens at the end, where a failure is, and stays there as the log grows unless the reader has scrolled away. */
export function Log({ path, growing = false }: { path: string; growing?: boolean }): JSX.Element {
  const [wanted, setWanted] = useState<number>();
  const tick = useTick(growing && source.server !== undefined);
  const { value, error } = useLoaded(() => source.log(path, wanted), [path, wanted, tick, growing]);
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (wanted !== undefined) box.current?.scrollTo(0, 0);
    else if (atEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [value?.text]);
  if (!value) return <Empty>{error ?? 'Reading…'}</Empty>;

  const { text, page, pages } = value;
  const turnTo = (label: string, to: number): JSX.Element => (
    <button
      aria-disabled={to < 1 || to > pages || to === page}
      onClick={() => setWanted(to >= pages ? undefined : Math.max(1, to))}
    >
      {label}
    </button>
  );
  return (
    <>
      <pre
        class="log"
        tabIndex={0}
        ref={box}
        onScroll={({ currentTarget: at }) => (atEnd.current = at.scrollTop + at.clientHeight > at.scrollHeight - 8)}
      >
        {text || 'Nothing was printed.'}
      </pre>
      {pages > 1 && (
        <p class="row quiet pager">
          {source.server && [turnTo('First', 1), turnTo('Earlier', page - 1)]}
          <span>
            Page {page} of {pages}
          </span>
          {source.server && [turnTo('Later', page + 1), turnTo('Last', pages)]}
        </p>
      )}
    </>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}

/** What it holds is neither fetched nor drawn until it is opened. */
export function Fold({ summary, open = false, children }: FoldProps): JSX.Element {
  const [shown, setShown] = useState(open);
  return (
    <details open={shown} onToggle={({ currentTarget }) => setShown(currentTarget.open)}>
      <summary>{summary}</summary>
      {shown && children}
    </details>
  );
}
