// The arithmetic of axes.

const MOST_STEPS_ACROSS = 100;

/** A round distance between marks, so that about `wanted` of them cover `span`. */
export function roundStep(span: number, wanted: number, whole: boolean): number {
  const rough = span / Math.max(wanted, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= rough) ?? 10);
  return whole ? Math.max(step, 1) : step;
}

export function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** The index of the first value above `limit`, or the length. It is quickest near `from`. */
export function firstAbove(sorted: ArrayLike<number>, limit: number, from = 0): number {
  let low = from;
  let high = from;
  for (let leap = 4; high < sorted.length && sorted[high] <= limit; leap *= 2) {
    low = high + 1;
    high = Math.min(high + leap, sorted.length);
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] > limit) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** Where an arrow key leads from an index. It skips some where too many are in sight to visit. */
export function stepFrom(
  index: number,
  direction: number,
  sorted: ArrayLike<number>,
  { from, to }: { from: number; to: number },
): number {
  const inSight = firstAbove(sorted, to) - firstAbove(sorted, from);
  const stride = Math.ceil((inSight + 1) / MOST_STEPS_ACROSS);
  return clamp(index + direction * stride, 0, sorted.length - 1);
}
