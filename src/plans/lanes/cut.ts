import { components } from '../order/components.ts';

/** A unit, as far as cutting goes. Two that hold the same thing cannot be in different lanes. */
export interface Piece {
  id: string;
  needs: string[];
  holds: string[];
}

/** No need leads from one lane to another, from the groundwork to a later part, or from a lane to the joining part. */
export interface Cut<Item> {
  groundwork: Item[];
  lanes: Item[][];
  joining: Item[];
}

/** Bounds the search, in pieces looked at. A plan of a hundred units is searched to the end. */
const EFFORT = 1_000_000;

/**
 * Peels the largest knot from its start into the groundwork and from its end into the joining part, and keeps the cut
 * whose parts end soonest. With no cut into `count` lanes, it gives the most lanes that it saw.
 */
export function cutIntoLanes<Item extends Piece>(pieces: Item[], count: number): Cut<Item> | { most: number } {
  const layers = Math.sqrt(EFFORT / pieces.length);
  let best: { cut: Cut<Item>; length: number } | undefined;
  let most = 0;
  const groundwork: Item[] = [];
  for (let rest = pieces, first = 0; rest.length > 0 && first < layers; first++) {
    const joining: Item[] = [];
    for (let middle = rest, last = 0; middle.length > 0 && last < layers; last++) {
      const alone = groundwork.length + joining.length;
      if (best && alone + middle.length / count >= best.length) break;
      const knots = knotsOf(middle);
      most = Math.max(most, knots.length);
      const lanes = knots.length >= count ? balance(knots, count) : undefined;
      const length = lanes ? alone + Math.max(...lanes.map((lane) => lane.length)) : Infinity;
      if (lanes && length < (best?.length ?? Infinity))
        best = { length, cut: { groundwork: [...groundwork], lanes, joining: [...joining] } };
      middle = move(ends(knots[0]!), middle, joining);
    }
    rest = move(starts(knotsOf(rest)[0]!), rest, groundwork);
  }
  return best ? inOrderOf(pieces, best.cut) : { most };
}

/** The sets of pieces that needs and holdings tie together, largest first. */
function knotsOf<Item extends Piece>(pieces: Item[]): Item[][] {
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  const ties = new Map(pieces.map((piece): [Item, Item[]] => [piece, []]));
  const holders = new Map<string, Item>();
  for (const piece of pieces) {
    for (const other of [...piece.needs.map((id) => byId.get(id)), ...piece.holds.map((held) => holders.get(held))]) {
      if (!other) continue;
      ties.get(piece)!.push(other);
      ties.get(other)!.push(piece);
    }
    for (const held of piece.holds) holders.set(held, piece);
  }
  return components(pieces, (piece) => ties.get(piece)!).toSorted((a, b) => b.length - a.length);
}

function starts<Item extends Piece>(knot: Item[]): Item[] {
  const inside = new Set(knot.map(({ id }) => id));
  return knot.filter(({ needs }) => !needs.some((id) => inside.has(id)));
}

function ends<Item extends Piece>(knot: Item[]): Item[] {
  const needed = new Set(knot.flatMap(({ needs }) => needs));
  return knot.filter(({ id }) => !needed.has(id));
}

/** Returns what is left of `from`. */
function move<Item>(items: Item[], from: Item[], to: Item[]): Item[] {
  const moved = new Set(items);
  to.push(...items);
  return from.filter((item) => !moved.has(item));
}

function balance<Item>(knots: Item[][], count: number): Item[][] {
  const lanes = Array.from({ length: count }, (): Item[] => []);
  for (const knot of knots) lanes.reduce((least, lane) => (lane.length < least.length ? lane : least)).push(...knot);
  return lanes;
}

function inOrderOf<Item>(pieces: Item[], { groundwork, lanes, joining }: Cut<Item>): Cut<Item> {
  const positions = new Map(pieces.map((piece, at) => [piece, at]));
  const byPosition = (a: Item, b: Item): number => positions.get(a)! - positions.get(b)!;
  return {
    groundwork: groundwork.toSorted(byPosition),
    lanes: lanes.map((lane) => lane.toSorted(byPosition)).toSorted((a, b) => byPosition(a[0]!, b[0]!)),
    joining: joining.toSorted(byPosition),
  };
}
