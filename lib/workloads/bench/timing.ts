import type { Event } from "../../contract/history.js";

/** The time in an event's calls. A wait for a busy server is not in it. */
export const msOf = ({ calls }: Event): number => calls.reduce((sum, { ms }) => sum + ms, 0);

/**
 * Why work has to stop, if it has used up its time or at this rate will. `spentMs` leaves out the first item. The rate
 * counts after ten items and a tenth of the time. Servers get slower as they fill, so it errs on the side of going on.
 */
export function pastLimit(
  done: number,
  total: number,
  spentMs: number,
  limitS: number | undefined,
): string | undefined {
  const neededS = (spentMs / Math.max(1, done - 1)) * (total / 1000);
  if (!limitS || done === total || neededS <= limitS || spentMs < limitS * (done < 10 ? 1000 : 100)) return undefined;
  return `after ${done} of ${total}, which at this rate take ${Math.ceil(neededS)} s; the limit is ${limitS} s (--seconds)`;
}
