import type { InvokeOptions } from "../contract/adapter.js";
import { type Call, type Completed, notOk } from "../contract/history.js";
import { giveNotice } from "../system/notices.js";

/** It outlasts a limit that is counted by the minute. */
export const BUSY_WAIT_S = 75;

const BACKOFF_MS = { first: 50, most: 5000 };
/** After a pause one call goes at a time, and one more for every so many that were served. */
const CALLS_PER_SLOT = 8;
const MOST_SLOTS = 64;
const NOTICE_AFTER_MS = 3000;

/** Stands for every tool in `busySince`. */
const ANY = "";

/** Makes all the callers of one server wait together while it is busy, and lets them go on one by one. */
export class Pacer {
  private resumeAt = 0;
  private backoffMs = BACKOFF_MS.first;
  private slots = Number.POSITIVE_INFINITY;
  private active = 0;
  private complaint = "";
  private noticed = false;
  private timer?: NodeJS.Timeout;
  private readonly waiting: { tool: string; admit(): void }[] = [];
  /** When a tool first said that it is busy, if it has not served a call since. */
  private readonly busySince = new Map<string, number>();

  constructor(
    private readonly name: string,
    private readonly patienceMs: number,
  ) {}

  /** Sends a call, and again for as long as the server is busy and is worth waiting for. */
  async send(tool: string, call: () => Promise<Completed>, { signal, now }: InvokeOptions = {}): Promise<Completed> {
    const calls: Call[] = [];
    for (let again = false; ; again = true) {
      await this.enter(tool, { signal, now }, again);
      let completed: Completed;
      try {
        const paused = this.resumeAt > Date.now() && (now || this.isHopeless(tool));
        completed = paused ? { ...notOk("unavailable", this.complaint), busy: {} } : await this.attempt(tool, call);
      } finally {
        this.active--;
        this.release();
      }
      calls.push(...completed.calls);
      if (!completed.busy || completed.outcome !== "unavailable") return { ...completed, calls };
      if (this.isHopeless(tool))
        return notOk("unavailable", `${completed.error} (busy_wait_s is ${this.patienceMs / 1000})`, calls);
      if (now) return { ...completed, calls };
    }
  }

  private async attempt(tool: string, call: () => Promise<Completed>): Promise<Completed> {
    const sent = Date.now();
    const completed = await call();
    const isNews = sent >= this.resumeAt;
    if (!completed.busy) {
      for (const key of [tool, ANY]) this.busySince.delete(key);
      if (isNews) this.backoffMs = Math.max(BACKOFF_MS.first, this.backoffMs / 2);
      this.slots = this.slots >= MOST_SLOTS ? Number.POSITIVE_INFINITY : this.slots + 1 / CALLS_PER_SLOT;
      return completed;
    }
    for (const key of [tool, ANY]) this.busySince.set(key, this.busySince.get(key) ?? Date.now());
    // Calls that were refused together count once. A pause that the server names is kept even after we give up.
    const guessed = isNews && !this.isHopeless(tool) ? this.backoffMs : 0;
    if (guessed) this.backoffMs = Math.min(BACKOFF_MS.most, this.backoffMs * 2);
    const pauseMs = Math.max(completed.busy.after_ms ?? 0, guessed);
    [this.resumeAt, this.slots] = [Math.max(this.resumeAt, Date.now() + pauseMs), 1];
    this.complaint = `${completed.error}`;
    if (pauseMs >= NOTICE_AFTER_MS && !this.noticed && !this.isHopeless(tool)) {
      this.noticed = true;
      giveNotice(`Waiting for ${this.name}, up to ${this.patienceMs / 1000} s at a time: ${this.complaint}`);
    }
    return completed;
  }

  private isHopeless(tool: string): boolean {
    const since = Math.min(...[tool, ANY].map((key) => this.busySince.get(key) ?? Date.now()));
    return Math.max(Date.now(), this.resumeAt) - since >= this.patienceMs && this.complaint !== "";
  }

  private async enter(tool: string, { signal, now }: InvokeOptions, first: boolean): Promise<void> {
    const isOpen = !this.waiting.length && this.active < this.slots && this.resumeAt <= Date.now();
    if (isOpen || now) return void this.active++;
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.splice(this.waiting.indexOf(waiter), 1);
        this.release();
        reject(signal?.reason);
      };
      const waiter = {
        tool,
        admit: (): void => {
          signal?.removeEventListener("abort", leave);
          this.active++;
          resolve();
        },
      };
      signal?.addEventListener("abort", leave, { once: true });
      this.waiting[first ? "unshift" : "push"](waiter);
      this.release();
    });
  }

  private release(): void {
    clearTimeout(this.timer);
    const pauseMs = this.resumeAt - Date.now();
    for (const waiter of [...this.waiting]) {
      const hasTurn = pauseMs <= 0 && this.active + 1 <= this.slots;
      if (hasTurn || this.isHopeless(waiter.tool)) this.waiting.splice(this.waiting.indexOf(waiter), 1)[0]?.admit();
    }
    if (this.waiting.length && pauseMs > 0) this.timer = setTimeout(() => this.release(), pauseMs);
  }
}
