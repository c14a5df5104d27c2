import { cutTo } from "../contract/fit.js";
import type { Event } from "../contract/history.js";

const LONGEST_TEXT = 200;
const LONGEST_LIST = 20;
const DETAILED = 100;
const NOTHING = {};

/** The start of a text. It is a copy, since a slice would keep the whole text in memory. */
export const startOf = (text: string, length: number): string =>
  text.length > length ? Buffer.from(`${cutTo(text, length)}…`).toString() : text;

function shortened<T>(value: T): T {
  if (typeof value === "string") return startOf(value, LONGEST_TEXT) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.slice(0, LONGEST_LIST).map(shortened) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shortened(item)])) as T;
}

/**
 * An event for a log that would otherwise hold a dataset several times over. The first events of a log, and those that
 * went wrong, keep the start of each text and list. The others keep what they were about, and their times.
 */
export function shortEvent(event: Event, position: number): Event {
  if (position < DETAILED || event.outcome !== "ok") return { ...shortened(event), error: event.error };
  const { items, ...result } = event.result;
  return {
    ...event,
    args: NOTHING,
    result: { ...result, items: items.slice(0, LONGEST_LIST).map(({ id, own }) => ({ id, own })) },
    calls: event.calls.map((call) => ({ ...call, args: NOTHING, reply: call.reply && NOTHING })),
  };
}
