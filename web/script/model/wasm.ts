// Calls into the C model; glue/host.h is the other side.

import bytes from "model.wasm";
import { blaming, Refusal } from "../refusal";
import { History } from "./history";
import { Answer } from "./records";

/** Each export, and the strings that it takes. */
interface Calls {
  catalogue: [];
  begin: [demo: string];
  set: [name: string, value: string];
  start_stepping: [];
  command: [text: string];
  spell: [name: string, value: string];
  count_tasks: [text: string];
  step: [];
  snapshot: [];
  run_to_end: [];
  size_catalogue: [];
  size_begin: [];
  size_set: [name: string, value: string];
  size_answer: [];
  fit_begin: [];
  fit_point: [threads: string, throughput: string];
  fit_universal: [first: string, contention: string, coherency: string];
  fit_amdahl: [first: string, contention: string];
  fit_answer: [];
}

type Exports = Record<keyof Calls, (...addresses: number[]) => void> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  next_time(): number;
};

const WASI_EBADF = 8;

/** snprintf links in the rest of stdio, which nothing calls. */
const badFile = (): number => WASI_EBADF;
const NO_FILES = { fd_close: badFile, fd_seek: badFile, fd_write: badFile };

const decoder = new TextDecoder();
const encoder = new TextEncoder();

export class Model {
  history = new History();
  private exports!: Exports;
  private answer = new Answer();
  private fields: Record<string, number | string> = {};
  private cause = "";

  static async load(): Promise<Model> {
    const model = new Model();
    const { instance } = await WebAssembly.instantiate(bytes, {
      page: model.imports(),
      wasi_snapshot_preview1: NO_FILES,
    });
    model.exports = instance.exports as unknown as Exports;
    model.exports._initialize();
    return model;
  }

  /** Throws a Refusal if the model turns the call down. */
  call<Name extends keyof Calls>(name: Name, ...texts: Calls[Name]): Answer {
    if (texts.some((text) => text.includes("\0"))) throw new Refusal("a value has a NUL in it");
    this.answer = new Answer();
    this.cause = "";
    const addresses = texts.map((text) => this.write(text));
    this.exports[name](...addresses);
    for (const address of addresses) this.exports.free(address);
    if (this.cause) throw new Refusal(this.cause);
    return this.answer;
  }

  /** Chooses the settings of the next run, and forgets the last one's history. */
  prepare(demo: string, settings: Iterable<[string, string]>): void {
    blaming("demo", () => this.call("begin", demo));
    for (const [name, value] of settings) blaming(name, () => this.call("set", name, value));
    this.history = new History();
  }

  /** Chooses the question that `size_answer` answers. */
  ask(question: Iterable<[string, string]>): void {
    this.call("size_begin");
    for (const [name, value] of question) blaming(name, () => this.call("size_set", name, value));
  }

  /** When something next happens by itself, or Infinity. */
  nextTime(): number {
    return this.exports.next_time();
  }

  private imports(): WebAssembly.ModuleImports {
    return {
      put_number: (field: number, value: number) => (this.fields[this.read(field)] = value),
      put_text: (field: number, text: number) => (this.fields[this.read(field)] = this.read(text)),
      add_to: (list: number) => {
        this.answer.add(this.read(list), this.fields);
        this.fields = {};
      },
      refuse: (cause: number) => (this.cause = this.read(cause)),
      thread_started: (thread: number, at: number, name: number) =>
        this.history.threadStarted(thread, at, this.read(name)),
      thread_exited: (thread: number, at: number) => this.history.threadExited(thread, at),
      task_started: (thread: number, task: number, at: number, end: number, wait: number) =>
        this.history.taskStarted(thread, task, at, end, wait),
      task_turned_away: (at: number) => this.history.taskTurnedAway(at),
      queue_changed: (at: number, length: number) => this.history.queueChanged(at, length),
    };
  }

  private read(address: number): string {
    const memory = new Uint8Array(this.exports.memory.buffer, address >>> 0);
    return decoder.decode(memory.subarray(0, memory.indexOf(0)));
  }

  private write(text: string): number {
    const encoded = encoder.encode(`${text}\0`);
    const address = this.exports.malloc(encoded.length) >>> 0;
    if (address === 0) throw new Refusal("the page is out of memory");
    new Uint8Array(this.exports.memory.buffer).set(encoded, address);
    return address;
  }
}
