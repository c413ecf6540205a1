// Searches in rising lists of numbers.

/** The index of the first that is not below `least`, or the list's length. */
export function lowerBound(sorted: readonly number[], least: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? least) < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function nearest(sorted: readonly number[], to: number): number | undefined {
  const index = lowerBound(sorted, to);
  const [before, after] = [sorted[index - 1], sorted[index]];
  return before === undefined || (after !== undefined && after - to < to - before) ? after : before;
}

/** The first that lies beyond `from` by more than `margin`, going forward or back. */
export const beyond = (sorted: readonly number[], from: number, way: number, margin: number) =>
  way > 0 ? sorted[lowerBound(sorted, from + margin)] : sorted[lowerBound(sorted, from - margin) - 1];
