import { canFetch } from "../adapters/mappings.js";
import type { Invoke } from "../adapters/session.js";
import type { CheckResult } from "../checks/check-result.js";
import type { Corpus } from "../checks/corpus.js";
import { MERGES } from "../checks/script/waivers.js";
import { answered } from "../contract/adapter.js";
import { currentDocuments, type Document } from "../contract/document.js";
import { type Event, refusalOf } from "../contract/history.js";
import { argumentNames, type OperationName } from "../contract/operations/index.js";
import { waitForIndex } from "./lookup.js";
import { stampsFor } from "./stamps.js";
import type { Connected, Context, IngestProgress } from "./workload.js";

export const startIngest = (context: Context, corpus: Corpus): IngestProgress => ({
  ...{ sent: 0, sent_at: null, unconfirmed: [], lag_ms: null, failures: [] },
  ...stampsFor(context, corpus),
});

/** The arguments of a write, from the document that it is about. */
export const argumentsFor = (operation: OperationName, document: Document): Invoke["args"] => ({
  ...Object.fromEntries(Object.entries(document).filter(([key]) => argumentNames(operation).includes(key))),
  ...(document.send_version === false && { version: undefined }),
  domain: document.domain,
});

export const ingestFailure = (
  { source_id }: Document,
  expected: string,
  found: string,
  event?: Event,
): CheckResult => ({
  ...{ name: "stored", dimension: "retrieval_tool_use", passed: false, subject: `ingest of ${source_id}` },
  ...{ expected, found, cause: "brain", event: event?.id },
});

/** Fails the ingest if a write was refused, or if a document that should be new was dropped as a duplicate. */
function checkStored({ progress, capabilities }: Connected, document: Document, isNew: boolean, event: Event): void {
  const { duplicate, duplicate_of } = event.result;
  // A write from an abandoned attempt can land late; the document is there all the same.
  const dropped = duplicate && isNew && duplicate_of !== document.source_id;
  if (!dropped && !refusalOf(event)) return;
  const found = dropped
    ? `it dropped as a duplicate${duplicate_of ? ` of ${duplicate_of}` : ""}, which it is not`
    : `the error "${event.error}"`;
  const waived = dropped && capabilities.merges ? MERGES : undefined;
  progress.failures.push({ ...ingestFailure(document, "it to be stored", found, event), ...(waived && { waived }) });
}

/** How a workload ingests. */
export interface IngestOptions {
  /** Whether a document will be searched for, and must therefore be in the index. */
  searched(document: Document): boolean;
  /** Sends all the documents, in the harness's place. */
  sendAll?(documents: Document[], take: (document: Document, event: Event) => Promise<void>): Promise<void>;
  /** Deals with a reply before it is checked, and returns the event that counts. */
  review?(document: Document, event: Event): Promise<Event>;
}

/** Sends the documents that are still to be sent, until one fails or the step's deadline has passed. */
async function send(context: Connected, { sendAll, review }: IngestOptions): Promise<void> {
  const { session, corpus, progress, deadline = Number.POSITIVE_INFINITY } = context;
  const documents = corpus.documents.filter((document) => document.stored);
  const current = new Set(currentDocuments(documents));
  async function take(document: Document, event: Event): Promise<void> {
    const isNew = current.has(document);
    checkStored(context, document, isNew, review && isNew ? await review(document, event) : event);
  }

  if (sendAll && documents.length) await sendAll(documents, take);
  else if (context.testCase.parallel_ingest) {
    const events = await session.invokeAll(
      documents.map((each) => ({ operation: "ingest", args: argumentsFor("ingest", each) })),
    );
    for (const [index, event] of events.entries()) await take(documents[index] as Document, answered(event));
  } else {
    for (const document of documents.slice(progress.sent)) {
      await take(document, await session.ask("ingest", argumentsFor("ingest", document)));
      if (progress.failures.length) break;
      if (++progress.sent < documents.length && Date.now() >= deadline) return;
    }
  }
  Object.assign(progress, {
    sent: documents.length,
    sent_at: Date.now(),
    unconfirmed: [...current].map(({ label }) => label),
  });
}

/** Waits until the documents that will be searched for can be, and the others can be fetched. */
async function confirm(context: Connected, { searched }: IngestOptions, since: number): Promise<number | undefined> {
  const {
    session,
    corpus,
    progress,
    signal,
    deadline = Number.POSITIVE_INFINITY,
    longestWaitMs = Number.POSITIVE_INFINITY,
  } = context;
  const unconfirmed = new Set(progress.unconfirmed);
  const documents = corpus.documents
    .filter(({ label }) => unconfirmed.has(label))
    .sort((a, b) => Number(searched(b)) - Number(searched(a)));
  const waitS = session.target.index_wait_s;
  const { missing, last, lagMs, pauseMs } = await waitForIndex(documents, {
    ...{ session, searched, since, until: since + waitS * 1000, signal },
    handBack: (pause) => Date.now() + pause >= deadline || (pause > 0 && Date.now() + pause - since > longestWaitMs),
  });

  progress.unconfirmed = missing.map(({ label }) => label);
  // After a pause, the first document was late even if it shows at once.
  progress.lag_ms = Math.max(progress.lag_ms ?? 0, lagMs, pauseMs ? Date.now() + pauseMs - since : 0);
  if (missing[0] && last) {
    // A fetch tells a document that is lost from one that only the search misses.
    const { domain, source_id } = missing[0];
    if (last.operation === "search" && canFetch(context.capabilities))
      await session.invoke("fetch", { domain, source_id }, { by: "control" });
    const how = last.operation === "search" ? `${last.tool} "${last.subject}"` : last.tool;
    const found = refusalOf(last)
      ? `the error "${last.error}"`
      : `nothing${waitS ? ` after ${waitS} s (index_wait_s)` : ""}`;
    progress.failures.push({
      ...ingestFailure(missing[0], `${how} to find it once it was acknowledged`, found, last),
      name: "shown",
      ...(context.capabilities.merges && progress.sent > 1 && !refusalOf(last) && { waived: MERGES }),
    });
    progress.lag_ms = null;
  }
  return pauseMs;
}

/** Stores a corpus and waits until it shows, as far as one call can. Returns a pause if there is more to do. */
export async function ingestDocuments(context: Connected, options: IngestOptions): Promise<number | undefined> {
  const { progress } = context;
  if (progress.sent_at === null) await send(context, options);
  if (progress.sent_at === null) return 0;
  return progress.sent && !progress.failures.length ? confirm(context, options, progress.sent_at) : undefined;
}
