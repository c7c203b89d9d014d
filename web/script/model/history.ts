// Everything that a run did, kept for its charts. Times are in seconds.

import type { Activity } from "../chart/activity";
import { Lane } from "../chart/lane";

interface ThreadHistory {
  name: string;
  from: number;
  to?: number;
  tasks: number[];
  starts: number[];
  ends: number[];
  waits: number[];
}

export class History {
  /** When each task was refused or dropped. */
  readonly turnedAway: number[] = [];
  private readonly queue = { times: [0], lengths: [0] };
  private readonly started: Activity["started"] = { times: [], waits: [], lanes: [], bars: [] };
  /** By number; the first is main. */
  private readonly threads: ThreadHistory[] = [];

  threadStarted(thread: number, at: number, name: string): void {
    this.threads[thread] = { name, from: at, tasks: [], starts: [], ends: [], waits: [] };
  }

  threadExited(thread: number, at: number): void {
    this.threads[thread].to = at;
  }

  taskStarted(thread: number, task: number, at: number, end: number, wait: number): void {
    const { tasks, starts, ends, waits } = this.threads[thread];
    this.started.times.push(at);
    this.started.waits.push(wait);
    this.started.lanes.push(thread);
    this.started.bars.push(tasks.length);
    tasks.push(task);
    starts.push(at);
    ends.push(end);
    waits.push(wait);
  }

  taskTurnedAway(at: number): void {
    this.turnedAway.push(at);
  }

  queueChanged(at: number, length: number): void {
    this.queue.times.push(at);
    this.queue.lengths.push(length);
  }

  activity(): Activity {
    return { lanes: this.lanes(), queue: this.queue, started: this.started };
  }

  /** A lane for each thread, with running tasks cut off at `now`. */
  lanes(now = Infinity): Lane[] {
    return this.threads.map(({ name, from, to, tasks, starts, ends, waits }, number) => {
      const label = (index: number): string => `#${tasks[index]}`;
      const running = ends[ends.length - 1] > now ? ends.length - 1 : undefined;
      const bars = { starts, ends: ends.map((end) => Math.min(end, now)), waits, running, label };
      return new Lane(name, bars, number === 0 ? undefined : { from, to });
    });
  }
}
