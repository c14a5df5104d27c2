import type { Load } from "../../checks/retrieval/measurement.js";
import type { Document } from "../../contract/document.js";
import { refusalOf } from "../../contract/history.js";
import { excerpt } from "../../system/plain-text.js";
import { argumentsFor } from "../ingest.js";
import { type Connected, RepError } from "../workload.js";
import { alreadyHeld, awaitIndex } from "./lookups.js";
import { msOf, pastLimit } from "./timing.js";

/** The journal says beforehand how far the writes may come, so that a clean-up need not look for the rest. */
const ANNOUNCED = 50;
const MAX_CONSECUTIVE_REFUSALS = 20;

/** Returns the documents that the server took. */
async function send(context: Connected, held: Set<Document>, load: Load): Promise<Document[]> {
  const { session, corpus, settings, onWork } = context;
  const total = corpus.documents.length - held.size;
  const taken: Document[] = [];
  let refusals = 0;
  for (const [index, document] of corpus.documents.entries()) {
    if (index % ANNOUNCED === 0) await session.ledger.announce(index + ANNOUNCED);
    if (held.has(document)) continue;
    const event = await session.ask("ingest", argumentsFor("ingest", document));
    const refusal = refusalOf(event);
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
        `${event.tool} refused ${refusals} documents in a row, after taking ${taken.length}: ${refusal}`,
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
  const held = await alreadyHeld(context);
  const load: Load = { sent: 0, held: held.size, refused: 0, duplicates: 0, ms: 0, sampled: 0, shown: 0 };
  const taken = await send(context, held, load);
  Object.assign(progress, { load, sent: load.sent, sent_at: Date.now() });
  if (!load.stopped) progress.lag_ms = await awaitIndex(context, taken, load, Date.now());
}
