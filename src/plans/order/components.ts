/**
 * The sets of nodes that reach one another, each after all that it needs. With no cycle, that is a topological order
 * which keeps to the given one where it can. Tarjan's method without recursion, since a chain may be thousands long.
 */
export function components<Node>(nodes: Node[], needsOf: (node: Node) => Node[]): Node[][] {
  const found: Node[][] = [];
  const open: Node[] = [];
  const depths = new Map<Node, number>();
  const enter = (node: Node): { depth: number; low: number; needs: Iterator<Node> } => {
    const depth = open.push(node) - 1;
    depths.set(node, depth);
    return { depth, low: depth, needs: needsOf(node).values() };
  };
  for (const root of nodes) {
    const path = depths.has(root) ? [] : [enter(root)];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const { done, value: need } = step.needs.next();
      if (!done) {
        if (depths.has(need)) step.low = Math.min(step.low, depths.get(need)!);
        else path.push(enter(need));
        continue;
      }
      path.pop();
      if (step.low < step.depth) path.at(-1)!.low = Math.min(path.at(-1)!.low, step.low);
      else {
        found.push(open.splice(step.depth));
        for (const node of found.at(-1)!) depths.set(node, Infinity);
      }
    }
  }
  return found;
}
