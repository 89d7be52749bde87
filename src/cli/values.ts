import { InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number, 1 or more.');
}

export function dollars(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Expected US dollars above zero, such as 20 or 2.50.');
}

/** A repeated flag adds to its list. */
export function taskIds(text: string, earlier: string[] = []): string[] {
  const ids = text.split(/[\s,]+/).filter(Boolean);
  if (ids.length > 0) return [...earlier, ...ids];
  throw new InvalidArgumentError('Expected task ids with commas between them, such as 2,3.');
}
