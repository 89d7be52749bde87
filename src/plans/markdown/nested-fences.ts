interface Fence {
  index: number;
  marker: string;
  info: string;
}

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})\s*(.*)$/;

/**
 * Plans often quote a Markdown file in a fence no longer than the fences inside it. CommonMark ends the quotation at
 * the first inner one, and reads the rest inside out. This blanks the inner fences, and keeps every line's number.
 */
export function hideNestedFences(lines: string[]): string[] {
  const result = [...lines];
  let outer: Fence | undefined;
  let inner: Fence[] = [];
  let depth = 0;
  for (const [index, line] of lines.entries()) {
    const [, marker, info = ''] = FENCE.exec(line) ?? [];
    if (!marker) continue;
    const fence = { index, marker, info };
    if (!outer) outer = fence;
    else if (!marker.startsWith(outer.marker)) continue;
    else if (info) {
      if (!/^(markdown|mdx?)\b/i.test(outer.info)) continue;
      inner.push(fence);
      depth += 1;
    } else if (depth > 0) {
      inner.push(fence);
      depth -= 1;
    } else {
      // Only now is it known that the fences pair up. If they never do, CommonMark's reading stands.
      for (const nested of inner) result[nested.index] = '';
      outer = undefined;
      inner = [];
    }
  }
  return result;
}
