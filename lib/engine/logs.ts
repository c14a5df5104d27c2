import type { Call, Caller, Event } from "../contract/history.js";
import type { Result } from "../contract/operation.js";
import { OPERATIONS } from "../contract/operations/index.js";
import { DamagedError, LOG_FORMAT } from "../store/format.js";
import type { Store } from "../store/store.js";
import { type Log, toolCallsOf } from "./artifacts.js";

/** An event as it is stored: each of its calls is a position in the trace. */
type StoredEvent = Omit<Event, "calls"> & { calls: number[] };

/** In format 1 there was no history, and a tool call also said what it was for and how its reply was read. */
interface FormatOneCall extends Call, Caller, Pick<Event, "operation" | "subject" | "error"> {
  content?: string;
  reading?: Result & { refused?: string };
}

/** What a log's events are named after: `attempt-2-query.json` gives `query`. */
export const logName = (key: string): string => key.replace(/^.*attempt-\d+-|\.json$/g, "");

function eventOf(call: FormatOneCall, id: string): Event {
  const { by, index, about, invalid, operation, tool, subject, content, reply, reading, at, ms } = call;
  const { refused, ...result } = reading ?? { items: [] };
  const unsent = call.error?.startsWith("not sent");
  const outcome = refused ? "refused" : reading || (reply && !operation) ? "ok" : unsent ? "unavailable" : "unknown";
  const name = operation && OPERATIONS[operation].subject;
  return {
    ...{ id, by, index, about, invalid, operation, tool, subject, outcome, result, error: refused ?? call.error },
    args: name ? { [name]: subject, content } : call.args,
    ...{ start: Date.parse(at), end: Date.parse(at) + ms, calls: unsent ? [] : [call] },
  };
}

export function writeLog<T extends Log>(store: Store, key: string, log: T): Promise<boolean> {
  const positions = new Map(log.trace.map((call, position) => [call, position]));
  const history = log.history.map(
    (event): StoredEvent => ({ ...event, calls: event.calls.flatMap((call) => positions.get(call) ?? []) }),
  );
  return store.createArtifact(key, { ...log, format: LOG_FORMAT, history });
}

/** Reads a log of any format. */
export async function readLog<T extends Log>(store: Store, key: string): Promise<T | undefined> {
  const stored = await store.readArtifact<Omit<T, "history"> & { format: number; history: StoredEvent[] }>(key);
  if (!stored) return undefined;
  try {
    const { trace, format } = stored;
    if (!trace.every(({ kind }) => kind)) throw new TypeError("not a call");
    const history =
      format === 1
        ? toolCallsOf(trace).map((call, index) => eventOf(call as FormatOneCall, `${logName(key)}#${index + 1}`))
        : stored.history.map((event) => ({
            ...event,
            calls: event.calls.flatMap((position) => toolCallsOf(trace.slice(position, position + 1))),
          }));
    return { ...stored, history } as unknown as T;
  } catch {
    throw new DamagedError(`${store.locate(key)} is damaged: its calls cannot be read`);
  }
}
