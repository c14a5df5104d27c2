import type { Event } from "../../contract/history.js";

/** The time in an event's calls. A wait for a busy server is not in it. */
export const msOf = ({ calls }: Event): number => calls.reduce((sum, { ms }) => sum + ms, 0);

/** Work that needs no more than this share of the limit to finish is not thrown away. */
const GRACE = 1 / 4;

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
  if (!limitS || spentMs < limitS * (done < 10 ? 1000 : 100)) return undefined;
  const eachS = spentMs / 1000 / Math.max(1, done - 1);
  if (eachS * total <= limitS || eachS * (total - done) <= GRACE * limitS) return undefined;
  return `after ${done} of ${total}, which at this rate take ${Math.ceil(eachS * total)} s; the limit is ${limitS} s (--seconds)`;
}
