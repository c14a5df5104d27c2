import { canFetch } from "../../adapters/mappings.js";
import type { Target } from "../../adapters/profile.js";
import type { Session } from "../../adapters/session.js";
import { answered, type Capabilities } from "../../contract/adapter.js";
import type { Document } from "../../contract/document.js";
import { type Event, replyOf } from "../../contract/history.js";
import { textOf } from "../../contract/reply.js";
import { excerpt } from "../../system/plain-text.js";
import { argumentsFor } from "../../workloads/ingest.js";
import { waitForIndex } from "../../workloads/lookup.js";

/** Something in a profile that would make a healthy server fail cases. */
export interface Mistake {
  /** The profile's key, such as `limits.max_title`. */
  key: string;
  /** What was seen. */
  problem: string;
  /** New values by key, where they are known. `undefined` removes a key. */
  fix?: Record<string, unknown>;
  /** Set if a fault of the server's would look the same. */
  orFault?: boolean;
}

export interface Bench {
  target: Target;
  capabilities: Capabilities;
  /** Runs `work` in a session that knows these documents, and deletes them afterwards. */
  using<T>(documents: Document[], work: (session: Session) => Promise<T>): Promise<T>;
}

/** Does with a server, on a small scale, one thing that cases do. */
export type Trial = (bench: Bench) => Promise<Mistake | undefined>;

/** An event whose reply can be looked at, even if the profile cannot read it. Throws if the server gave no answer. */
export const replied = (event: Event): Event => (event.reason === "unreadable" ? event : answered(event));

export const replyText = (event: Event): string => textOf(replyOf(event) ?? {});

export const quote = (event: Event): string =>
  `${event.tool} replied: ${excerpt(replyText(event), 200) || "(nothing)"}`;

export const store = async (session: Session, document: Document): Promise<Event> =>
  replied(await session.invoke("ingest", argumentsFor("ingest", document)));

export const isStored = ({ outcome, result }: Event): boolean => outcome === "ok" && !result.duplicate;

/** Whether the documents show within `index_wait_s`. */
export async function show(session: Session, documents: Document[], searched = false): Promise<boolean> {
  const since = Date.now();
  const until = since + session.target.index_wait_s * 1000;
  const byIndex = searched || !canFetch(session.capabilities);
  return !(await waitForIndex(documents, { session, searched: () => byIndex, since, until })).missing.length;
}
