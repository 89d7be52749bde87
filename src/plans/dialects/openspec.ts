import type { Document } from '../markdown/document.ts';
import { readOutline } from './outline.ts';
import type { Reading } from './reading.ts';

/** `- [ ] 1.2 Add the model`, under `## 1. Models`. */
export function readOpenSpec(document: Document, name: string): Reading | undefined {
  const isOpenSpec =
    /(?:^|[\\/])openspec[\\/]/.test(name) ||
    document.items.some(({ first, parent }) => first.ticked !== undefined && !parent && /^\W*\d+\.\d/.test(first.text));
  return isOpenSpec ? readOutline('openspec', document, name) : undefined;
}
