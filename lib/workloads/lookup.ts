import { setTimeout as sleep } from "node:timers/promises";
import { canFetch } from "../adapters/mappings.js";
import { CROWDED, MOST_SHARING, ownTextQuery, type Probe } from "../adapters/probe.js";
import type { Session } from "../adapters/session.js";
import type { Document, Place } from "../contract/document.js";
import type { Caller, Event } from "../contract/history.js";
import type { Item } from "../contract/operation.js";
import { pauseAfter } from "./poll.js";

export interface Lookup {
  /** `unknown`: the target has no way to tell. */
  presence: "present" | "absent" | "unknown";
  /** The read that told. */
  event?: Event;
}

/** Looks for a document: by its probe word if one is given and the target can search, else by its id. */
export async function lookUp(
  session: Session,
  { domain, source_id, content }: Place & { content?: string },
  probe?: Probe,
  caller?: Caller,
): Promise<Lookup> {
  const has = ({ result }: Event): boolean => result.items.some((item) => item.id === source_id);
  const { operations, keywords, limits } = session.capabilities;
  if (probe && operations.search) {
    let event = await session.ask(
      "search",
      { domain, query: probe.word, ...(!probe.fresh && { limit: CROWDED }) },
      caller,
    );
    if (!has(event) && !keywords && content)
      event = await session.ask("search", { domain, query: ownTextQuery(content, limits), limit: CROWDED }, caller);
    if (has(event)) return { presence: "present", event };
    // Other people's documents can crowd out one that has no token of its own.
    if ((probe.fresh && keywords) || event.result.items.length < MOST_SHARING) return { presence: "absent", event };
  }
  if (!canFetch(session.capabilities)) return { presence: "unknown" };
  const event = await session.ask("fetch", { domain, source_id }, caller);
  return { presence: has(event) ? "present" : "absent", event };
}

export interface Wait {
  session: Session;
  /** Whether a document has to be searchable. Any other only has to be fetched. */
  searched(document: Document): boolean;
  /** When the documents were acknowledged, and when to give up on them, in milliseconds since 1970. */
  since: number;
  until: number;
  signal?: AbortSignal;
  /** Whether to hand back to the caller instead of going on after a pause of this length. */
  handBack?(pauseMs: number): boolean;
}

export interface Waited {
  /** The documents that have not shown, with the last lookup of the first. */
  missing: Document[];
  last?: Event;
  /** When the last one that was late showed; 0 if none was late. */
  lagMs: number;
  /** Set when the wait was handed back, and is not over. */
  pauseMs?: number;
}

function showsEarlier({ event }: Lookup, { source_id, version, content }: Document, session: Session): boolean {
  const earlier = session.ledger.corpus.documents.filter(
    (each) => each.source_id === source_id && each.version < version,
  );
  const isEarlier = ({ text = "", version: shown = version }: Item): boolean =>
    shown < version || (!content.includes(text) && earlier.some((each) => each.content.includes(text)));
  return earlier.length > 0 && (event?.result.items ?? []).filter(({ id }) => id === source_id).every(isEarlier);
}

/** Looks for each document in turn, and waits for one that is not there yet. */
export async function waitForIndex(
  documents: Document[],
  { session, searched, since, until, signal, handBack }: Wait,
): Promise<Waited> {
  let lagMs = 0;
  for (const [index, document] of documents.entries()) {
    for (let late = false; ; late = true) {
      const asked = Date.now();
      const last = await lookUp(session, document, searched(document) ? session.ledger.probeOf(document) : undefined);
      // An earlier version that is still there at the end of the wait is for the checks to report.
      if (
        last.presence === "unknown" ||
        (last.presence === "present" && (asked >= until || !showsEarlier(last, document, session)))
      ) {
        if (late) lagMs = asked - since;
        break;
      }
      const missing = documents.slice(index);
      if (asked >= until) return { missing, last: last.event, lagMs };
      const pauseMs = pauseAfter(asked, { since, until });
      if (handBack?.(pauseMs)) return { missing, lagMs, pauseMs };
      await sleep(pauseMs, undefined, { signal });
    }
    if (index + 1 < documents.length && handBack?.(0))
      return { missing: documents.slice(index + 1), lagMs, pauseMs: 0 };
  }
  return { missing: [], lagMs };
}
