import type { ComponentChildren, FunctionComponent, JSX } from 'preact';
import { dollars, unitId, unitName } from '../../src/model/phrases.ts';
import type { SpendStatus } from '../../src/model/status.ts';
import { link } from '../hooks.ts';

type Parent = { children: ComponentChildren };

/** A state or a result. It is always spelled out, so that colour is never the only sign. */
export const Badge = ({ of, children = of }: { of: string } & Partial<Parent>): JSX.Element => (
  <span class={`badge ${of.toLowerCase()}`}>{children}</span>
);

export const Empty = ({ children }: Parent): JSX.Element => <p class="empty">{children}</p>;

export const Card = ({ title, children }: { title: string } & Parent): JSX.Element => (
  <section class="card">
    <h2>{title}</h2>
    {children}
  </section>
);

export const Meter = ({ share }: { share: number }): JSX.Element => (
  <span class="meter" aria-hidden="true">
    <span style={{ width: percent(share) }} />
  </span>
);

export const TaskLink = ({ id, title }: { id: string; title?: string }): JSX.Element => (
  <a href={link('task', id)}>{title === undefined ? unitName(id) : labelOf({ id, title })}</a>
);

interface TabsProps<Props> {
  views: Record<string, FunctionComponent<Props>>;
  /** The route that the tabs' own names are added to. */
  under: string[];
  chosen: string;
  props: Props;
}

export function Tabs<Props extends object>({ views, under, chosen, props }: TabsProps<Props>): JSX.Element {
  const names = Object.keys(views);
  const current = names.find((name) => name.toLowerCase() === chosen) ?? names[0]!;
  const View = views[current]!;
  return (
    <>
      <nav class="tabs" aria-label="Views">
        {names.map((name) => (
          <a href={link(...under, name.toLowerCase())} aria-current={name === current ? 'page' : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <View {...props} />
    </>
  );
}

export const labelOf = ({ id, title }: { id: string; title: string }): string =>
  unitId(id) === id ? `${id} · ${title}` : title;

export const percent = (share: number): string => `${(100 * (share || 0)).toFixed(3)}%`;

export const price = ({ costUsd, unpricedTurns }: SpendStatus): string =>
  costUsd === null ? 'unknown' : `${unpricedTurns > 0 ? '≥ ' : ''}${dollars(costUsd)}`;
