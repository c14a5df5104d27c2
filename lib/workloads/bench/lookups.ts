import { setTimeout as sleep } from "node:timers/promises";
import { CROWDED } from "../../adapters/probe.js";
import type { Load } from "../../checks/retrieval/measurement.js";
import { tracerOf } from "../../checks/retrieval/trace.js";
import { answered } from "../../contract/adapter.js";
import { contentKey, type Document } from "../../contract/document.js";
import { cutTo } from "../../contract/fit.js";
import type { Event } from "../../contract/history.js";
import { pauseAfter } from "../poll.js";
import type { Connected } from "../workload.js";
import { unstamped } from "./corpus.js";

// Searches for documents by their own text, which tell what a server holds. No figure of quality comes from them.

const SAMPLED = 10;
const LONGEST_QUERY = 200;

function searchByText({ session }: Connected, domain: string, text: string): Promise<Event> {
  const start = cutTo(text, Math.min(LONGEST_QUERY, session.capabilities.limits.max_query ?? LONGEST_QUERY));
  const query = start === text ? text : start.replace(/\s+\S{1,30}$/, "");
  return session.invoke("search", { domain, query, limit: CROWDED });
}

/**
 * A user's own dataset may be the very notes that their server holds. A server that merges similar texts would replace
 * such a note with our copy, and the clean-up would then delete it. So these documents are not sent.
 */
export async function alreadyHeld(context: Connected): Promise<Set<Document>> {
  const { session, corpus, settings, onWork } = context;
  const { disposable, domains } = session.capabilities;
  const held = new Set<Document>();
  if (disposable || domains || settings.bench?.dataset_format !== "own") return held;
  for (const [index, document] of corpus.documents.entries()) {
    const text = unstamped(document);
    const { result } = answered(await searchByText(context, document.domain, text));
    // The note may lack the document's title, or have a heading of the server's.
    const [key, body] = [contentKey(text), contentKey(text.slice(text.indexOf("\n") + 1))];
    const isSame = (note: string): boolean => note === body || (note.includes(key) && note.length < 2 * key.length);
    if (result.items.some((item) => isSame(contentKey(item.text ?? "")))) held.add(document);
    onWork?.({ step: "looking for", done: index + 1, total: corpus.documents.length });
  }
  return held;
}

/**
 * Looks for a few of the documents until all show, or none more has for `index_wait_s`. So a server that is working
 * through a long queue is waited for. Returns how long after `since` the last one showed.
 */
export async function awaitIndex(
  context: Connected,
  sent: Document[],
  load: Load,
  since: number,
): Promise<number | null> {
  const { session, corpus, signal } = context;
  const trace = tracerOf(corpus.documents);
  const step = Math.ceil(sent.length / SAMPLED);
  const missing = new Set(sent.toReversed().filter((_, index) => index % step === 0));
  async function shows(document: Document): Promise<boolean> {
    const { result } = await searchByText(context, document.domain, document.content);
    const isIt = (label: string | null): boolean =>
      label === document.label ||
      !!corpus.query_set?.copies.some((group) => group.includes(document.label) && group.includes(`${label}`));
    return result.items.some((item, rank) => (item.own || rank < CROWDED) && isIt(trace(item)));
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
