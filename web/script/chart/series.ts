// Points in order of x, with a segment tree that gives the lowest and highest y of any range.

import { firstAbove } from "./scale";

export interface Look {
  /** A "steps" series holds each value until the next; the last three are not joined. */
  shape: "line" | "dashes" | "steps" | "dots" | "rings" | "diamonds";
  /** A colour of the theme. */
  tint: string;
  /** Its name in the legend, if it is to be there. */
  label?: string;
}

export class Series {
  readonly look: Look;
  private readonly lows: Float64Array;
  private readonly highs: Float64Array;

  constructor(
    readonly xs: ArrayLike<number>,
    readonly ys: ArrayLike<number>,
    look: Partial<Look> = {},
  ) {
    this.look = { shape: "line", tint: "accent", ...look };
    this.lows = buildTree(ys, Math.min);
    this.highs = buildTree(ys, Math.max);
  }

  get joined(): boolean {
    return ["line", "dashes", "steps"].includes(this.look.shape);
  }

  /** The index of the first of the highest points, or -1. */
  get peak(): number {
    return Array.prototype.indexOf.call(this.ys, this.range(0, this.ys.length)[1]);
  }

  /** The point whose value stands for `x`, or -1. */
  indexAt(x: number): number {
    const { xs } = this;
    const next = firstAbove(xs, x);
    if (this.look.shape === "steps" || next === xs.length) return next - 1;
    return next > 0 && x - xs[next - 1] < xs[next] - x ? next - 1 : next;
  }

  /** Over the points from `first` up to, but not including, `last`. */
  range(first: number, last: number): [low: number, high: number] {
    let low = Infinity;
    let high = -Infinity;
    const take = (node: number): void => {
      low = Math.min(low, this.lows[node]);
      high = Math.max(high, this.highs[node]);
    };
    const leaves = this.ys.length;
    for (let left = first + leaves, right = last + leaves; left < right; left >>= 1, right >>= 1) {
      if (left & 1) take(left++);
      if (right & 1) take(--right);
    }
    return [low, high];
  }
}

function buildTree(values: ArrayLike<number>, pick: (a: number, b: number) => number) {
  const tree = new Float64Array(2 * values.length);
  tree.set(values, values.length);
  for (let node = values.length - 1; node > 0; node--) {
    tree[node] = pick(tree[2 * node], tree[2 * node + 1]);
  }
  return tree;
}
