// A trace's runs, arranged for the charts. Times are in seconds.

import type { Activity } from "../chart/activity";
import { Lane } from "../chart/lane";
import type { Trace } from "./data";

const NUMBERS_PER_RUN = 5;
const FIRST_CALLER = 1_000_001;
const SECOND = 1e9;

interface Row {
  starts: number[];
  ends: number[];
  waits: number[];
  names: number[];
}

/** By `tid`. A thread has a further row for each depth of runs inside other runs. */
type Threads = Map<number, Row[]>;

function rowFreeAt(threads: Threads, tid: number, start: number): Row {
  const rows = threads.get(tid) ?? [];
  if (rows.length === 0) threads.set(tid, rows);
  const free = rows.find(({ ends }) => ends[ends.length - 1] <= start);
  if (!free) rows.push({ starts: [], ends: [], waits: [], names: [] });
  return free ?? rows[rows.length - 1];
}

/** Each row and its name, from the top down. */
function namedRows(threads: Threads): [Row, string][] {
  const sorted = [...threads].sort(([one], [other]) => one - other);
  const workers = sorted.filter(([tid]) => tid < FIRST_CALLER).length;
  return sorted.flatMap(([tid, rows], index) => {
    const thread = tid < FIRST_CALLER ? `W${tid - 1}` : `caller ${index - workers + 1}`;
    return rows.map((row, depth): [Row, string] => [row, depth === 0 ? thread : `in ${thread}`]);
  });
}

/** How many tasks had arrived, and not yet left to start or be dropped. Both lists are in order. */
function queueOf(arrivals: Float64Array, departures: Float64Array): Activity["queue"] {
  const times = new Float64Array(2 * departures.length);
  const lengths = new Float64Array(times.length);
  for (let arrived = 0, left = 0; left < departures.length;) {
    const step = arrived + left;
    const arrives = arrived < arrivals.length && arrivals[arrived] <= departures[left];
    times[step] = arrives ? arrivals[arrived++] : departures[left++];
    lengths[step] = arrived - left;
  }
  return { times, lengths };
}

export function activityOf({ runs, drops, names }: Trace): Activity {
  const threads: Threads = new Map();
  const [arrivals, times, waits, bars]: number[][] = [[], [], [], []];
  const homes: Row[] = [];
  for (let at = 0, start = 0; at < runs.length; at += NUMBERS_PER_RUN) {
    const [gap, length, wait, tid, name] = runs.slice(at, at + NUMBERS_PER_RUN);
    start += gap;
    const row = rowFreeAt(threads, tid, start / SECOND);
    row.starts.push(start / SECOND);
    row.ends.push((start + length) / SECOND);
    row.waits.push(wait / SECOND);
    row.names.push(name);
    if (wait < 0) continue;
    arrivals.push((start - wait) / SECOND);
    times.push(start / SECOND);
    waits.push(wait / SECOND);
    bars.push(row.starts.length - 1);
    homes.push(row);
  }
  const departures = [...times];
  for (let at = 0; at < drops.length; at += 2) {
    arrivals.push(drops[at] / SECOND);
    departures.push(drops[at + 1] / SECOND);
  }
  const rows = namedRows(threads);
  const places = new Map(rows.map(([row], index) => [row, index]));
  return {
    lanes: rows.map(
      ([row, name]) => new Lane(name, { ...row, label: (bar) => names[row.names[bar]] }),
    ),
    queue: queueOf(Float64Array.from(arrivals).sort(), Float64Array.from(departures).sort()),
    started: { times, waits, bars, lanes: homes.map((row) => places.get(row) ?? 0) },
  };
}
