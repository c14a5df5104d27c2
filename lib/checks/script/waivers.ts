import type { Capabilities } from "../../contract/adapter.js";
import { currentDocuments } from "../../contract/document.js";
import type { Event, History } from "../../contract/history.js";
import { OPERATIONS, takesDocument } from "../../contract/operations/index.js";
import type { CheckResult } from "../check-result.js";
import { type Corpus, documentOf } from "../corpus.js";
import { isPreviewOf } from "../preview.js";

// A case may expect what a kind of server never promises. Such a check proves nothing when it fails.

export const MERGES = "the target merges similar texts on purpose (capabilities.merges)";
const RANKING = "the target does not promise to match and rank by exact words (capabilities.keywords)";
const PREVIEW = "the target's search shows only a part of a text";

export interface Promises extends Pick<Capabilities, "keywords" | "merges"> {
  /** Whether a search gives whole texts, as the brain contract's does. */
  wholeTexts: boolean;
}

/** The ids that a search may rightly return by the time of an event. */
function liveIds(corpus: Corpus, event: Event, history: History): Set<string> {
  const { domain } = event.args;
  const live = new Set(
    currentDocuments(corpus.documents).flatMap((each) => (each.domain === domain ? each.source_id : [])),
  );
  const calls = corpus.script.flat();
  for (const [index, { operation, args }] of history.slice(0, history.indexOf(event)).entries()) {
    const effect = operation && args.domain === domain && OPERATIONS[operation].effect;
    if (effect === "removes") live.delete(`${args.source_id}`);
    if (effect === "stores" && !calls[index]?.expect.duplicate) live.add(`${args.source_id}`);
  }
  return live;
}

function waiverOf(check: CheckResult, corpus: Corpus, history: History, promises: Promises): string | undefined {
  const position = history.findIndex(({ id }) => id === check.event);
  const [event, call] = [history[position], corpus.script.flat()[position]];
  if (!event?.operation || !call || event.outcome !== "ok") return undefined;
  if (check.name === "duplicate") return promises.merges && event.result.duplicate ? MERGES : undefined;
  if (takesDocument(event.operation) || event.args.query === undefined) return undefined;

  const own = event.result.items.filter((item) => item.own);
  const isCut = own.some(({ id, text = "" }) =>
    corpus.documents.some(({ source_id, content }) => source_id === id && isPreviewOf(content, text)),
  );
  const isAbsent = check.manner === "absent";
  if (!promises.wholeTexts && isCut && !isAbsent && ["content", "contains", "verbatim"].includes(check.name))
    return PREVIEW;
  // A search that stands in for a fetch is made with the document's own text, which any search finds.
  if (promises.keywords || call.operation !== event.operation) return undefined;
  if (check.name === "unique") return isCut ? RANKING : undefined;
  if (isAbsent || ["returns", "first", "at_least", "empty"].includes(check.name)) return RANKING;
  if (check.name === "contains") {
    const wanted = call.expect.contains as string[];
    const isShown = (text: string): boolean =>
      corpus.documents.some(
        ({ source_id, content }) => content.includes(text) && own.some(({ id }) => id === source_id),
      );
    return wanted.every(isShown) ? undefined : RANKING;
  }
  if (!["omits", "only"].includes(check.name) || call.tags) return undefined;
  const named = (call.expect[check.name] as string[]).map((label) => documentOf(corpus, label).source_id);
  const live = liveIds(corpus, event, history);
  const unwanted = own.filter(({ id }) => named.includes(id) === (check.name === "omits"));
  return unwanted.every(({ id }) => live.has(id)) ? RANKING : undefined;
}

/** Marks the failed checks that rest on a promise which the target never made. After a merge, that is all the rest. */
export function withWaivers(
  checks: CheckResult[],
  corpus: Corpus,
  history: History,
  promises: Promises,
): CheckResult[] {
  const scripted = history.filter(({ by }) => by === "script");
  let merged = false;
  return checks.map((check) => {
    const waived = check.passed ? undefined : merged ? MERGES : waiverOf(check, corpus, scripted, promises);
    merged ||= waived === MERGES;
    return waived ? { ...check, waived } : check;
  });
}
