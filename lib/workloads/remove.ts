import type { Session } from "../adapters/session.js";
import type { Removal } from "../adapters/writes.js";
import type { Place } from "../contract/document.js";
import { isAnswered, replyOf } from "../contract/history.js";
import { poll } from "./poll.js";
import type { Bounds } from "./workload.js";

/** After so many documents in a row with no reply, the server is taken to be gone. */
const MAX_UNANSWERED = 3;

export interface Removed {
  /** What may still be in the brain, and why. */
  left: (Place & { reason: string })[];
  /** What was not found, by its source id. `unseen` if a write of it had been acknowledged. */
  absent: { source_id: string; unseen: boolean }[];
  /** How many of `left` are there although their delete was acknowledged. */
  undeleted: number;
  /** Set if the deadline came first: how many places have been dealt with. */
  pausedAt?: number;
}

/** Deletes what a session's attempt wrote, and nothing else. It begins at the place with the number `from`. */
export async function removeDocuments(
  session: Session,
  from = 0,
  { deadline = Number.POSITIVE_INFINITY, onWork }: Bounds = {},
): Promise<Removed> {
  const removed: Removed = { left: [], absent: [], undeleted: 0 };
  const deleted: [Place, at: number][] = [];
  let unanswered = 0;
  const places = session.ledger.places();
  for (const [index, place] of [...places.entries()].slice(from)) {
    onWork?.({ step: "deleting", done: index, total: places.length });
    if (index > from && unanswered < MAX_UNANSWERED && Date.now() >= deadline) {
      removed.pausedAt = index;
      break;
    }
    const removal: Removal =
      unanswered < MAX_UNANSWERED
        ? await session.remove(place)
        : { status: "left", reason: "the server did not answer" };
    const last = session.history.at(-1);
    unanswered = last && !isAnswered(last) && !replyOf(last) ? unanswered + 1 : 0;
    if (removal.status === "left") removed.left.push({ ...place, reason: removal.reason });
    else if (removal.status === "deleted") deleted.push([place, Date.now()]);
    else removed.absent.push({ source_id: place.source_id, unseen: removal.status === "unseen" });
  }

  // An acknowledgement is only the server's word. All the deletes wait for the index together.
  for (const [place, since] of deleted) {
    const until = since + session.target.index_wait_s * 1000;
    const { met } = await poll(async () => !(await session.isShown(place)), {
      since,
      until: Math.min(until, deadline),
    });
    if (met) continue;
    const isFault = until <= deadline;
    removed.undeleted += Number(isFault);
    const reason = isFault ? "it still shows, although its delete was acknowledged" : "its delete has not shown yet";
    removed.left.push({ ...place, reason });
  }
  return removed;
}
