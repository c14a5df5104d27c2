import { setTimeout as sleep } from "node:timers/promises";
import type { Place } from "../contract/document.js";
import type { Item } from "../contract/operation.js";
import type { Ledger } from "./ledger.js";
import { type Inspector, observe, serverIdOf } from "./observe.js";
import { addsNothing, isAlteredCopy } from "./own-text.js";

// The rule behind every delete and update: a document is changed only if a read, made just before, shows it to be ours.

interface Ownership {
  /** `unknown`: the target has no read that could tell. */
  presence: "present" | "absent" | "unknown";
  /** The server's ids that may be changed now. */
  ids: string[];
  /** Why something that may be ours has to be left alone. */
  doubt?: string;
  /** Whether the doubt is that someone else's text may be in it. */
  shared?: boolean;
  /** When we last freed an id that the read shows, in milliseconds since 1970. */
  freedAt?: number;
}

/** `deletes` is the count of `Turns` when the reads began. */
export type Proof = Ownership & { deletes: number };

const FOREIGN_TEXT = "it holds text that we did not write";
const POLL_MS = 100;

async function examine(inspector: Inspector, place: Place): Promise<Ownership> {
  const { capabilities, ledger } = inspector;
  const kept = capabilities.ids === "kept";
  const seen = await observe(inspector, place);
  // Our own ids carry a fresh token, so they name nothing of a user's, unless the server made one an alias.
  const fresh = kept && ledger.writesAt(place).at(-1)?.state !== "merged" ? [place.source_id] : [];
  if (!Array.isArray(seen)) {
    if (kept && (!seen || seen.reason === "unreadable")) return { presence: "unknown", ids: fresh };
    if (!seen) return { presence: "unknown", ids: [], doubt: "the target has no read that shows whose it is" };
    return { presence: "unknown", ids: [], doubt: `it could not be read: ${seen.error}`, shared: true };
  }

  const releaseOf = (item: Item): ReturnType<Ledger["releaseOf"]> => ledger.releaseOf(place.domain, serverIdOf(item));
  const isSuccessor = (item: Item): boolean => !!item.own && item.id !== place.source_id && !!releaseOf(item);
  const marked = kept ? seen : seen.filter((item) => ledger.hasToken(item) && !isSuccessor(item));
  const isPart = ({ text }: Item): boolean =>
    !!text && ledger.textsOf(place.source_id).some((each) => each.includes(text));
  if (!marked.length) {
    const unclear = seen.some((item) => item.text === undefined || isPart(item) || !capabilities.verbatim);
    const released = ledger.idsOf(place).every(({ state }) => state === "deleted");
    if (unclear && !released)
      return { presence: "unknown", ids: [], doubt: "what the server shows of it has no token of ours" };
    return { presence: "absent", ids: fresh };
  }

  // A rewritten text cannot be compared, so there our own id or our own domain has to stand for it.
  const trusted = !capabilities.verbatim && (kept || capabilities.domains);
  function doubtAbout(item: Item): string | undefined {
    if (!kept && !serverIdOf(item)) return "the server shows no id for it";
    const release = releaseOf(item);
    // After an interruption, the id may have been given to a write of ours that the journal lacks.
    const retaken = release?.retaken || (inspector.interrupted && ledger.mayLackWrite(place));
    if (release?.state === "deleted" && !retaken) return "it still shows, although its delete was acknowledged";
    const isOurs =
      trusted ||
      addsNothing(ledger, place.source_id, item.text) ||
      (kept && isAlteredCopy(ledger, place.source_id, item.text));
    return isOurs ? undefined : FOREIGN_TEXT;
  }
  const doubtful = marked.filter(doubtAbout);
  const idOf = (item: Item): string => (kept ? place.source_id : serverIdOf(item));
  const ids = [...new Set(marked.map(idOf))].filter((id) => !doubtful.some((item) => idOf(item) === id));
  const doubts = doubtful.map(doubtAbout);
  const freedAt = Math.max(...marked.map((item) => releaseOf(item)?.at ?? 0));
  return { presence: "present", ids, doubt: doubts[0], shared: doubts.includes(FOREIGN_TEXT), freedAt };
}

/** Whether a read shows a document of ours at a place now. */
export const isShown = async (inspector: Inspector, place: Place): Promise<boolean> =>
  (await examine(inspector, place)).presence === "present";

/**
 * Finds out which of the server's ids are a document's at this moment. An id that the server gave earlier proves
 * nothing: it may have been given to someone else's document since. `copies` is how many ids to wait for, as a server
 * that gives none may still have a second write of the document in its queue.
 */
export async function proveOwnership(
  inspector: Inspector,
  place: Place,
  copies = inspector.ledger.unnamedAt(place),
): Promise<Proof> {
  const { target, capabilities, ledger, turns, signal } = inspector;
  // Until the last write has had its time to show, a read may tell of the state before it.
  const last = capabilities.ids === "kept" ? undefined : ledger.writesAt(place).at(-1);
  const stale = last?.state ? "present" : "absent";
  for (let pauseMs = POLL_MS; ; pauseMs *= 2) {
    const [asked, { deletes }] = [Date.now(), turns];
    const ownership = await examine(inspector, place);
    const isBehind = ownership.presence === stale || (copies > 1 && ownership.ids.length < copies);
    // An index may also show our text under an id that we freed, and that someone else has by now.
    const since = [isBehind && last?.at, !capabilities.operations.fetch && ownership.freedAt];
    const settled = Math.max(...since.map((at) => at || 0)) + target.index_wait_s * 1000;
    if (asked >= settled) return { ...ownership, deletes };
    await sleep(Math.min(pauseMs, settled - asked), undefined, { signal });
  }
}
