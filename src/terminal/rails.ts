interface Stop {
  id: string;
  needs: { id: string }[];
}

/** The drawing beside a stop's first line, and beside the lines below it. */
export interface Rail {
  head: string;
  below: string;
}

const MAX_LANES = 8;

/**
 * Draws a graph downwards, one row for each stop, which must come after its needs. A stop keeps its lane until the last
 * that needs it is drawn. Gives nothing for a graph too wide to leave room for text.
 */
export function drawRails(stops: Stop[]): Rail[] | undefined {
  const direct = directNeeds(stops);
  const lastRows = new Map(direct.flatMap((needs, row) => needs.map((id) => [id, row])));
  const lanes: (string | undefined)[] = [];
  const rails: Rail[] = [];
  for (const [row, { id }] of stops.entries()) {
    const joined = direct[row]!.map((need) => lanes.indexOf(need));
    const ending = joined.filter((lane) => lastRows.get(lanes[lane]!) === row);
    const own = ending.length > 0 ? Math.min(...ending) : [...lanes, undefined].indexOf(undefined);
    if (own >= MAX_LANES) return undefined;
    for (const lane of ending) lanes[lane] = undefined;
    lanes[own] = lastRows.has(id) ? id : undefined;

    const [left, right] = [Math.min(own, ...joined), Math.max(own, ...joined)];
    const mark = (holder: string | undefined, lane: number): string => {
      if (lane === own) return '●';
      if (joined.includes(lane)) return (holder ? '├┼┤' : '╰┴╯')[Number(lane > left) + Number(lane === right)]!;
      if (holder) return '│';
      return lane > left && lane < right ? '─' : ' ';
    };
    rails.push({
      head: lanes.map((holder, lane) => mark(holder, lane) + (lane >= left && lane < right ? '─' : ' ')).join(''),
      below: lanes.map((holder) => (holder ? '│ ' : '  ')).join(''),
    });
  }
  return rails.map(({ head, below }) => ({
    head: head.padEnd(lanes.length * 2),
    below: below.padEnd(lanes.length * 2),
  }));
}

/** Without the needs that another one implies, whose lines would only hold lanes. */
function directNeeds(stops: Stop[]): string[][] {
  const bits = new Map(stops.map(({ id }, row) => [id, 1n << BigInt(row)]));
  const above = new Map<string, bigint>();
  return stops.map(({ id, needs }) => {
    const implied = needs.reduce((all, need) => all | above.get(need.id)!, 0n);
    above.set(
      id,
      needs.reduce((all, need) => all | bits.get(need.id)!, implied),
    );
    return needs.map((need) => need.id).filter((need) => !(implied & bits.get(need)!));
  });
}
