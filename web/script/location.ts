// Writes addresses to the browser's history.
//
// Browsers refuse a page that does so more than 100 times in 10 seconds, and a drag or a held key
// would. So after a burst, writes are spaced out, and only the latest is kept waiting.

const MS_PER_WRITE = 140;
const BURST = 20;

export class AddressBar {
  private waiting?: { address: string; timer: number };
  /** When the writes so far would have ended, had each been spaced out. */
  private paidUntil = 0;

  /** `follow` is called when the reader edits the URL, or goes back or forward. */
  constructor(follow: () => void) {
    addEventListener("popstate", () => {
      this.takeWaiting();
      follow();
    });
  }

  replace(address: string): void {
    this.takeWaiting();
    const delay = this.paidUntil - BURST * MS_PER_WRITE - performance.now();
    if (delay <= 0) this.write("replaceState", address);
    else this.waiting = { address, timer: setTimeout(() => this.flush(), delay) };
  }

  /** Leaves the last address for Back to return to. */
  push(address: string): void {
    this.flush();
    this.write("pushState", address);
  }

  private flush(): void {
    const address = this.takeWaiting();
    if (address !== undefined) this.write("replaceState", address);
  }

  private takeWaiting(): string | undefined {
    const { waiting } = this;
    clearTimeout(waiting?.timer);
    this.waiting = undefined;
    return waiting?.address;
  }

  private write(how: "replaceState" | "pushState", address: string): void {
    if (address === location.hash) return;
    this.paidUntil = Math.max(this.paidUntil, performance.now()) + MS_PER_WRITE;
    history[how](null, "", address);
  }
}
