// One thread's bars, indexed so that any stretch of time is summed with two binary searches.

import { firstAbove } from "./scale";

export interface Bars {
  /** In order of time, and not overlapping. */
  starts: ArrayLike<number>;
  ends: ArrayLike<number>;
  /** How long each task waited; negative if that is not known. */
  waits: ArrayLike<number>;
  /** The one that has not ended yet, if any. */
  running?: number;
  label(index: number): string;
}

export class Lane {
  /** The total length of the bars before each one. */
  private readonly busyBefore: Float64Array;

  /** `life` is when the thread started and, if it has, when it exited. */
  constructor(
    readonly name: string,
    readonly bars: Bars,
    readonly life?: { from: number; to?: number },
  ) {
    const { starts, ends } = bars;
    this.busyBefore = new Float64Array(starts.length + 1);
    for (let index = 0; index < starts.length; index++) {
      this.busyBefore[index + 1] = this.busyBefore[index] + ends[index] - starts[index];
    }
  }

  /** Tells how long the thread was busy until each of a rising sequence of times. */
  sweep(): (time: number) => number {
    const { starts, ends } = this.bars;
    let index = 0;
    return (time) => {
      index = firstAbove(ends, time, index);
      const partial = index < starts.length ? time - starts[index] : 0;
      return this.busyBefore[index] + Math.max(partial, 0);
    };
  }

  /** The bar at a time, or else the nearest if it is within `reach`. */
  barNear(time: number, reach: number): number | undefined {
    const { starts, ends } = this.bars;
    const next = firstAbove(ends, time);
    const [before, after] = [
      time - (ends[next - 1] ?? -Infinity),
      (starts[next] ?? Infinity) - time,
    ];
    if (Math.min(before, after) > reach) return undefined;
    return before < after ? next - 1 : next;
  }
}
