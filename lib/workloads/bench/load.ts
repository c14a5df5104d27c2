import type { Load } from "../../checks/retrieval/measurement.js";
import { answered } from "../../contract/adapter.js";
import type { Document } from "../../contract/document.js";
import { type Event, refusalOf, replyOf } from "../../contract/history.js";
import { textOf } from "../../contract/reply.js";
import { excerpt } from "../../system/plain-text.js";
import { argumentsFor } from "../ingest.js";
import { type Connected, RepError } from "../workload.js";
import { alreadyHeld, awaitIndex } from "./lookups.js";
import { msOf, pastLimit } from "./timing.js";
import { whyUndeletable } from "./trial-delete.js";

/** The journal says beforehand how far the writes may come, so that a clean-up need not look for the rest. */
const ANNOUNCED = 50;
const MAX_CONSECUTIVE_REFUSALS = 20;

/** Some servers refuse a text as an invalid argument, which elsewhere points at the profile. Here only a run of them does. */
function refusalIn(event: Event): string | undefined {
  const reply = replyOf(event);
  return event.reason === "unreadable" && reply?.isError ? textOf(reply) : refusalOf(answered(event));
}

/** Returns the documents that the server took. */
async function send(context: Connected, held: Set<Document>, load: Load): Promise<Document[]> {
  const { session, corpus, settings, onWork } = context;
  const total = corpus.documents.length - held.size;
  const taken: Document[] = [];
  let refusals = 0;
  for (const [index, document] of corpus.documents.entries()) {
    if (index % ANNOUNCED === 0) await session.ledger.announce(index + ANNOUNCED);
    if (held.has(document)) continue;
    const event = await session.invoke("ingest", argumentsFor("ingest", document));
    const refusal = refusalIn(event);
    if (load.sent++) load.ms += msOf(event);
    refusals = refusal === undefined ? 0 : refusals + 1;
    if (refusals) {
      load.refused++;
      load.first_refusal ??= `${document.label}: ${excerpt(`${refusal}`, 200)}`;
    } else if (event.result.duplicate) load.duplicates++;
    else taken.push(document);
    if (refusals === Math.min(MAX_CONSECUTIVE_REFUSALS, total))
      throw new RepError(
        "undetermined",
        `${event.tool} refused ${refusals} documents in a row, after taking ${taken.length}: ${event.error}`,
      );
    onWork?.({ step: "storing", done: load.sent, total });
    const late = pastLimit(load.sent, total, load.ms, settings.bench?.limit_s);
    load.stopped = late && `storing was stopped ${late}`;
    if (late) break;
  }
  return taken;
}

/** Stores a collection one document at a time, and waits until it can be searched. */
export async function loadCollection(context: Connected): Promise<undefined> {
  const { progress } = context;
  const load: Load = { sent: 0, held: 0, refused: 0, duplicates: 0, ms: 0, sampled: 0, shown: 0 };
  progress.load = load;
  load.stopped = await whyUndeletable(context);
  if (load.stopped) return;
  const held = await alreadyHeld(context);
  Object.assign(load, { held: held.size, first_held: [...held][0]?.label });
  const taken = await send(context, held, load);
  Object.assign(progress, { sent: load.sent, sent_at: Date.now() });
  if (!load.stopped) progress.lag_ms = await awaitIndex(context, taken, load, Date.now());
}
