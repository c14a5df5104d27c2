import { setTimeout as sleep } from "node:timers/promises";
import { CROWDED } from "../../adapters/probe.js";
import type { Load } from "../../checks/retrieval/measurement.js";
import { tracerOf } from "../../checks/retrieval/trace.js";
import { contentKey, type Document } from "../../contract/document.js";
import { cutTo } from "../../contract/fit.js";
import { type Event, refusalOf } from "../../contract/history.js";
import { excerpt } from "../../system/plain-text.js";
import { argumentsFor } from "../ingest.js";
import { pauseAfter } from "../poll.js";
import { type Connected, RepError } from "../workload.js";

/** The journal says beforehand how far the writes may come, so that a clean-up need not look for the rest. */
const ANNOUNCED = 50;
const MAX_CONSECUTIVE_REFUSALS = 20;
const SAMPLED = 10;

export const msOf = ({ calls }: Event): number => calls.reduce((sum, { ms }) => sum + ms, 0);

/**
 * Why work has to stop, if it has used up its time or at this rate will. `spentMs` leaves out the first item. The rate
 * counts once a tenth of the time has passed, and servers get slower as they fill, so it errs on the side of going on.
 */
export function pastLimit(
  done: number,
  total: number,
  spentMs: number,
  limitS: number | undefined,
): string | undefined {
  const neededS = (spentMs / Math.max(1, done - 1)) * (total / 1000);
  if (!limitS || done === total || spentMs < limitS * 100 || neededS <= limitS) return undefined;
  if (done < 10 && spentMs < limitS * 1000) return undefined;
  return `after ${done} of ${total}, which at this rate take over ${Math.floor(neededS)} s; the limit is ${limitS} s (--seconds)`;
}

async function send({ session, corpus, progress, settings, onWork }: Connected, load: Load): Promise<void> {
  const { documents } = corpus;
  let refusals = 0;
  for (const document of documents) {
    if (progress.sent % ANNOUNCED === 0) await session.ledger.announce(progress.sent + ANNOUNCED);
    const event = await session.ask("ingest", argumentsFor("ingest", document));
    const refusal = refusalOf(event);
    if (progress.sent++) load.ms += msOf(event);
    if (event.result.duplicate) load.duplicates++;
    refusals = refusal === undefined ? 0 : refusals + 1;
    if (refusals) {
      load.refused++;
      load.first_refusal ??= `${document.label}: ${excerpt(`${refusal}`, 200)}`;
    }
    if (refusals === Math.min(MAX_CONSECUTIVE_REFUSALS, documents.length))
      throw new RepError(
        "undetermined",
        `${event.tool} refused ${refusals} documents in a row, after taking ${progress.sent - load.refused}: ${refusal}`,
      );
    onWork?.({ step: "storing", done: progress.sent, total: documents.length });
    const late = pastLimit(progress.sent, documents.length, load.ms, settings.bench?.limit_s);
    load.stopped = late && `storing was stopped ${late}`;
    if (late) return;
  }
}

/** The start of a text, in whole words. */
function ownWords({ content }: Document, longest = 200): string {
  const start = cutTo(content, Math.min(200, longest));
  return start === content ? content : start.replace(/\s+\S{1,30}$/, "");
}

/**
 * Searches for a few documents by their own text, until all show or none more has for `index_wait_s`. So a server that
 * is working through a long queue is waited for. Returns when the last one showed.
 */
async function awaitIndex({ session, corpus, signal }: Connected, load: Load, since: number): Promise<number | null> {
  const { documents } = corpus;
  const trace = tracerOf(documents);
  const step = Math.ceil(documents.length / SAMPLED);
  const missing = new Set(documents.filter((_, index) => (documents.length - 1 - index) % step === 0).reverse());
  async function shows(document: Document): Promise<boolean> {
    const query = ownWords(document, session.capabilities.limits.max_query);
    const { result } = await session.invoke("search", { domain: document.domain, query, limit: CROWDED });
    const key = contentKey(document.content);
    return result.items
      .slice(0, CROWDED)
      .some((item) => trace(item) === document.label || contentKey(item.text ?? "") === key);
  }

  load.sampled = missing.size;
  let lagMs: number | null = null;
  for (let [isLate, until] = [false, since + session.target.index_wait_s * 1000]; ; isLate = true) {
    const began = Date.now();
    for (const document of missing) {
      const asked = Date.now();
      if (!(await shows(document))) continue;
      missing.delete(document);
      load.shown++;
      lagMs = isLate ? asked - since : 0;
      if (isLate) until = asked + session.target.index_wait_s * 1000;
    }
    if (!missing.size || began >= until) return lagMs;
    await sleep(Math.max(0, pauseAfter(Date.now(), { since, until })), undefined, { signal });
  }
}

/** Stores a collection one document at a time, and waits until it can be searched. */
export async function loadCollection(context: Connected): Promise<undefined> {
  const { progress } = context;
  const load: Load = { refused: 0, duplicates: 0, ms: 0, sampled: 0, shown: 0 };
  progress.load = load;
  await send(context, load);
  progress.sent_at = Date.now();
  if (!load.stopped) progress.lag_ms = await awaitIndex(context, load, progress.sent_at);
}
