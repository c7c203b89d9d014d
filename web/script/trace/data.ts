// What `bobbin view TRACE.json` appends to the page; cli/trace_page.c is the other side.

export interface Trial {
  threads: number;
  utilization: number;
  mean_wait_s: number;
  p99_wait_s: number;
  mean_response_s: number;
}

export interface NameFigures {
  /** Null for all the names that are not listed. */
  name: string | null;
  ran: number;
  mean_wait_s: number;
  mean_duration_s: number;
}

/** Its own figures are the advised pool's. */
interface Advice extends Trial {
  withheld: false;
  meets_target: boolean;
  code: string;
  trade_off: Trial[];
}

interface Findings {
  cpus: number;
  advice: string;
  diagnosis?: string;
  notes: string[];
  recorded: {
    pool: string;
    summary: string;
    configuration: string;
    ran: number;
    refused: number;
    dropped: number;
    lost_events: number;
    elapsed_s: number;
    mean_wait_s: number;
    p99_wait_s: number;
    tasks: NameFigures[];
  };
  /** The recorded pool, replayed. */
  as_recorded: Pick<Trial, "threads" | "utilization" | "mean_response_s">;
  names: string[];
  /**
   * Five numbers a run, in order of start: nanoseconds since the previous start, its length, its
   * wait (negative if there is none to show), its thread's `tid`, and the index of its name.
   */
  runs: number[];
  /** Two numbers for each task that waited and never ran: the nanoseconds when it came and went. */
  drops: number[];
}

/** What `bobbin tune --json` prints, and the runs. */
export type Trace = AdvisedTrace | (Findings & { withheld: true });
export type AdvisedTrace = Findings & Advice;

export function embeddedTrace(): Trace | undefined {
  const text = document.getElementById("trace")?.textContent;
  return text ? (JSON.parse(text) as Trace) : undefined;
}
