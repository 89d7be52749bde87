import { createHash } from 'node:crypto';
import { GreenlitError } from '../model/errors.ts';
import { type FrozenSpec, renderSpec, type Spec } from '../model/proof.ts';
import { section } from './prompt.ts';

const hashOf = (spec: Spec): string => createHash('sha256').update(renderSpec(spec)).digest('hex');

export const freeze = (spec: Spec): FrozenSpec => ({ ...spec, sha256: hashOf(spec) });

export function requireIntact(spec: FrozenSpec): void {
  if (hashOf(spec) === spec.sha256) return;
  throw new GreenlitError('spec-changed', `The spec of "${spec.title}" is not the one that was frozen.`, {
    hint: 'Reword the task and run again, and it starts from a new spec.',
  });
}

/** The only way for a spec into a prompt. */
export function specSection(spec: FrozenSpec): string | undefined {
  requireIntact(spec);
  return section('frozen-spec', renderSpec(spec));
}
