import { setTimeout as sleep } from "node:timers/promises";

/** The time that a write has to show, in milliseconds since 1970. */
export interface Window {
  since: number;
  until: number;
  signal?: AbortSignal;
}

/** A fifth of the time so far: the lag is known to within that, and a long wait takes few calls. */
export const pauseAfter = (asked: number, { since, until }: Window): number =>
  Math.ceil(Math.min(Math.max(20, (asked - since) / 5), until - asked));

/** Tries until `test` holds, or fails in a try that began after the window. `lagMs` is set if one try was not enough. */
export async function poll(test: () => Promise<boolean>, window: Window): Promise<{ met: boolean; lagMs?: number }> {
  for (let again = false; ; again = true) {
    const asked = Date.now();
    const met = await test();
    if (met || asked >= window.until) return { met, lagMs: again ? asked - window.since : undefined };
    await sleep(pauseAfter(asked, window), undefined, { signal: window.signal });
  }
}
