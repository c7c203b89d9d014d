// What `bobbin view TRACE.json` appends to the page; cli/trace_page.c is the other side.

export interface Trial {
  threads: number;
  utilization: number;
  mean_wait_s: number;
  p99_wait_s: number;
  mean_response_s: number;
}

/** What `bobbin tune --json` prints, and the runs. Its own figures are the advised pool's. */
export interface Trace extends Trial {
  cpus: number;
  meets_target: boolean;
  advice: string;
  code: string;
  notes: string[];
  trade_off: Trial[];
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
  };
  /** The recorded pool, replayed. */
  as_recorded: Pick<Trial, "threads" | "utilization" | "mean_response_s">;
  names: string[];
  /**
   * Five numbers a run, in order of start: nanoseconds since the previous start, its length, its
   * wait (negative if there is none to show), its thread's `tid`, and the index of its name.
   */
  runs: number[];
}

export function embeddedTrace(): Trace | undefined {
  const text = document.getElementById("trace")?.textContent;
  return text ? (JSON.parse(text) as Trace) : undefined;
}
