// What glue/report.c answers with. Flags are 0 or 1, and a task of 0 is none.

export interface Parameter {
  name: string;
  help: string;
  isSwitch: number;
  isLive: number;
}

export interface Demo {
  name: string;
  title: string;
  lesson: string;
}

export interface PoolEvent {
  at: string;
  rule: string;
  entry: number;
  task: number;
  outcome: "" | "ran" | "rejected" | "discarded";
  story: string;
}

export interface Thread {
  name: string;
  doing: "ready" | "blocked" | "running" | "take" | "poll";
  task: number;
  left: string;
  shareLeft: number;
}

export interface Counters {
  state: string;
  clock: string;
  now: number;
  threads: number;
  active: number;
  queued: number;
  largest: number;
  /** On any thread, main too. */
  completed: number;
  completedByMain: number;
  backlog: number;
}

export interface Figures {
  utilization: number;
  rejectProbability: number;
  meanQueueLength: number;
  meanWait: number;
  p99Wait: number;
}

export interface Measured extends Figures {
  elapsed: number;
  lastArrival: number;
  largest: number;
  submitted: number;
  rejected: number;
  discarded: number;
}

export interface Forecast extends Figures {
  threads: number;
}

/** A sentence that does not apply is empty. */
export type Sizing = Forecast &
  Record<"load" | "choice" | "little" | "cores" | "warning" | "note", string>;

/** The kind of record in each list. */
export interface Records {
  parameters: Parameter;
  choices: { parameter: string; word: string };
  demos: Demo;
  values: { name: string; value: string; note?: string };
  about: { code: string; load: string; caveat: string; taskLength: number; inUnits: number };
  events: PoolEvent;
  main: Thread;
  threads: Thread;
  queue: { task: number; priority: number };
  rules: { id: number; condition: string; action: string };
  counters: Counters;
  figures: Measured;
  submission: { tasks: number };
  sizing: Sizing;
  sizes: Forecast;
  fit: { best: string; universal: string; amdahl: string; note: string };
  points: { threads: number; throughput: number };
  peaks: { threads: number; throughput: number };
  curves: { threads: number; universal: number; amdahl: number };
}

export class Answer {
  private readonly lists = new Map<string, unknown[]>();

  add(list: string, record: unknown): void {
    if (!this.lists.get(list)?.push(record)) this.lists.set(list, [record]);
  }

  all<List extends keyof Records>(list: List): Records[List][] {
    return (this.lists.get(list) ?? []) as Records[List][];
  }

  one<List extends keyof Records>(list: List): Records[List] {
    return this.all(list)[0];
  }

  /** The present value of a parameter, as the text that would set it. */
  value(parameter: string): string {
    return this.setting(parameter)?.value ?? "";
  }

  /** What there is to explain about that value. */
  note(parameter: string): string {
    return this.setting(parameter)?.note ?? "";
  }

  private setting(parameter: string): Records["values"] | undefined {
    return this.all("values").find(({ name }) => name === parameter);
  }
}
