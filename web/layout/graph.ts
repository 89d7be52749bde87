export const NODE = { width: 264, height: 68, gap: 24 };
const LABEL_HEIGHT = 22;
const ROW_GAP = 40;

export interface Place {
  x: number;
  y: number;
  row: number;
  /** Where edges arrive: the top of their labels. */
  inlet: number;
}

/** Each task lies below all that it needs, and near them. A level that is wider than the page takes several rows. */
export function placeTasks(
  needs: Map<string, string[]>,
  width: number,
  labelCount: (id: string) => number,
): { places: Map<string, Place>; height: number } {
  const levels: string[][] = [];
  const depths = new Map<string, number>();
  const depthOf = (id: string): number => {
    if (!depths.has(id)) {
      depths.set(id, 0);
      depths.set(id, Math.max(-1, ...(needs.get(id) ?? []).map(depthOf)) + 1);
    }
    return depths.get(id)!;
  };
  for (const id of needs.keys()) (levels[depthOf(id)] ??= []).push(id);

  const pitch = NODE.width + NODE.gap;
  const perRow = Math.max(1, Math.floor(width / pitch));
  const places = new Map<string, Place>();
  const pull = (id: string): number =>
    needs.get(id)!.reduce((sum, need, _, all) => sum + (places.get(need)?.x ?? 0) / all.length, 0);
  let bottom = -ROW_GAP;
  let row = 0;
  for (const level of levels.filter(Boolean)) {
    level.sort((a, b) => pull(a) - pull(b));
    for (let first = 0; first < level.length; first += perRow, row++) {
      const ids = level.slice(first, first + perRow);
      const labels = ids.map((id) => labelCount(id) * LABEL_HEIGHT);
      const y = bottom + ROW_GAP + Math.max(...labels);
      const left = (width - ids.length * pitch + NODE.gap) / 2;
      ids.forEach((id, at) => places.set(id, { x: left + at * pitch, y, row, inlet: y - labels[at]! }));
      bottom = y + NODE.height;
    }
  }
  return { places, height: Math.max(0, bottom) };
}

/** An edge that passes other rows runs down the gap beside its task, so that it is not taken for theirs. */
export function edgePath(from: Place, to: Place): string {
  const [x1, y1, x2, y2] = [from.x + NODE.width / 2, from.y + NODE.height, to.x + NODE.width / 2, to.inlet - 2];
  const bend = (ax: number, ay: number, bx: number, by: number): string =>
    `C${ax} ${(ay + by) / 2} ${bx} ${(ay + by) / 2 - 4} ${bx} ${by - 6}V${by}`;
  if (to.row - from.row === 1) return `M${x1} ${y1}${bend(x1, y1, x2, y2)}`;
  const lane = x2 > x1 ? from.x + NODE.width + NODE.gap / 2 : from.x - NODE.gap / 2;
  const [out, back] = [y1 + ROW_GAP - 2, y2 - ROW_GAP + 2];
  return `M${x1} ${y1}${bend(x1, y1, lane, out)}V${back}${bend(lane, back, x2, y2)}`;
}
