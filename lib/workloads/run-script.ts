import { setTimeout as sleep } from "node:timers/promises";
import { canFetch } from "../adapters/mappings.js";
import { CROWDED, ownTextQuery } from "../adapters/probe.js";
import type { Invoke } from "../adapters/session.js";
import { checksOf } from "../cases/own-checks.js";
import { documentOf, optionsOf, type ScriptCall } from "../checks/corpus.js";
import { callChecker, soughtBy } from "../checks/script/index.js";
import { answered } from "../contract/adapter.js";
import { type Document, placeOf } from "../contract/document.js";
import type { Event } from "../contract/history.js";
import { isWrite, OPERATIONS, takesDocument } from "../contract/operations/index.js";
import { argumentsFor } from "./ingest.js";
import { lookUp } from "./lookup.js";
import { poll, type Window } from "./poll.js";
import type { Connected, Context } from "./workload.js";

/** The labels of the documents that a call expects from the index of this target, on which a fetch may be a search. */
export const soughtOn = ({ capabilities, testCase }: Context, call: ScriptCall): string[] =>
  call.or_search && call.expect.found !== false && !canFetch(capabilities)
    ? [call.subject]
    : soughtBy(call, checksOf(testCase));

function operationOf({ capabilities, corpus }: Connected, call: ScriptCall): Invoke {
  const { operation, subject, domain, or_search } = call;
  if (or_search && !canFetch(capabilities)) {
    const byText = { query: ownTextQuery(documentOf(corpus, subject).content, capabilities.limits), limit: CROWDED };
    return { operation: "search", args: { domain, ...(capabilities.keywords ? { query: or_search } : byText) } };
  }
  if (takesDocument(operation))
    return { operation, args: argumentsFor(operation, { ...documentOf(corpus, subject), domain }) };
  const name = OPERATIONS[operation].subject;
  return { operation, args: { domain, ...(name && { [name]: subject }), ...optionsOf(call) } };
}

export const invokeOf = (context: Connected, call: ScriptCall): Invoke => ({
  ...operationOf(context, call),
  delay_ms: call.delay_ms,
});

const windowAfter = ({ session, signal }: Connected, since: number): Window => ({
  ...{ since, signal },
  until: since + session.target.index_wait_s * 1000,
});

/** Waits until a write of the script shows: by a search if `searched`, else by the cheapest read. */
async function awaitWrite(context: Connected, document: Document, write: Event, searched: boolean): Promise<void> {
  const { session, capabilities, corpus } = context;
  const { source_id, content, version } = document;
  const probe = searched || !canFetch(capabilities) ? session.ledger.probeOf(document) : undefined;
  const isEarlier = (text: string): boolean =>
    !content.includes(text) &&
    corpus.documents.some(
      (each) => each.source_id === source_id && each.version <= version && each.content.includes(text),
    );
  const sent = [...corpus.documents.filter(({ stored }) => stored), ...session.history.map(({ args }) => args)];
  // A version that arrives after a higher one rightly never shows.
  if (
    write.args.version !== undefined &&
    sent.some((each) => each.source_id === source_id && Number(each.version) > version)
  )
    return;
  let last: Event | undefined;
  async function shows(): Promise<boolean> {
    const { presence, event } = await lookUp(session, document, probe);
    last = event;
    if (presence === "unknown" || !("content" in write.args)) return presence !== "present";
    return !!event?.result.items.some(({ id, text = "" }) => id === source_id && !isEarlier(text));
  }
  const { met, lagMs } = await poll(shows, windowAfter(context, write.end));
  if (met && last) last.lag_ms = lagMs;
}

/**
 * Makes the script's calls. Each write has `index_wait_s` to show: until then, reads that fail their checks are made
 * again, and the next write is held back.
 */
export async function runScript(context: Connected): Promise<void> {
  const { session, corpus, progress, testCase, signal } = context;
  const check = callChecker(corpus, session.history, checksOf(testCase));
  const waits = session.target.index_wait_s > 0;
  let window = windowAfter(context, progress.sent_at ?? 0);
  const pending = new Map<string, [Document, Event]>();

  async function settle(): Promise<void> {
    for (const [document, write] of pending.values()) await awaitWrite(context, document, write, false);
    pending.clear();
  }

  for (const [index, calls] of corpus.script.entries()) {
    let events: Event[] = [];
    async function make(): Promise<boolean> {
      // A reply that is asked for again is no longer the script's.
      for (const event of events) event.by = "harness";
      const invokes = calls.map((call) => invokeOf(context, call));
      events = (await session.invokeAll(invokes, { by: "script", index })).map(answered);
      return !waits || calls.every((call, i) => check(call, events[i] as Event).every(({ passed }) => passed));
    }

    const reads = calls.filter(({ operation }) => !isWrite(operation));
    if (reads.length === calls.length) {
      const { lagMs } = await poll(make, window);
      for (const event of events) event.lag_ms = lagMs;
      continue;
    }

    await settle();
    // A read that is sent together with a write cannot be made again.
    if (waits && reads.some(({ expect }) => Object.keys(expect).length))
      await sleep(Math.max(0, window.until - Date.now()), undefined, { signal });
    await make();
    window = windowAfter(context, Date.now());
    const later = waits ? corpus.script.slice(index + 1).flat() : [];
    for (const [i, { operation, subject, domain }] of waits ? calls.entries() : []) {
      const event = events[i] as Event;
      if (!isWrite(operation) || event.outcome !== "ok" || event.result.duplicate || !event.calls.length) continue;
      const document = { ...documentOf(corpus, subject), domain };
      const isSought = (call: ScriptCall): boolean =>
        call.domain === domain && soughtOn(context, call).includes(subject);
      if ("content" in event.args && later.some(isSought)) await awaitWrite(context, document, event, true);
      else if (event.result.updated !== false) pending.set(placeOf(document), [document, event]);
    }
  }
  // Clean-up cannot delete what has not arrived.
  await settle();
}
