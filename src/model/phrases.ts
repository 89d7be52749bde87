import { INTEGRATION, PLANNER } from './plan.ts';

// toLocaleString would load locale data, which takes a fifth of the time of `status`.
const withCommas = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (n: number, noun: string): string => `${withCommas(n)} ${noun}${n === 1 ? '' : 's'}`;

/** The id as a user types it. */
export const unitId = (id: string): string => (id === INTEGRATION || id === PLANNER ? id.slice(1) : id);
export const unitName = (id: string): string => (unitId(id) === id ? `task ${id}` : unitId(id));

export const shortCommit = (commit: string): string => commit.slice(0, 7);

/** Minutes and seconds, with hours in front once there are any. */
export function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [hours, ...rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return [...(hours ? [hours] : []), ...rest.map((part) => String(part).padStart(2, '0'))].join(':');
}

export const dollars = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
