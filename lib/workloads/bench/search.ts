import { startOf } from "../../adapters/shorten.js";
import type { Search } from "../../checks/retrieval/measurement.js";
import { tracerOf } from "../../checks/retrieval/trace.js";
import { ConnectionError } from "../../contract/adapter.js";
import { cutTo } from "../../contract/fit.js";
import { type Event, isAnswered } from "../../contract/history.js";
import type { Item } from "../../contract/operation.js";
import { shownText } from "../../contract/reply.js";
import { excerpt } from "../../system/plain-text.js";
import type { Asked, Connected } from "../workload.js";
import { BENCH_DEFAULTS } from "./settings.js";
import { msOf, pastLimit } from "./timing.js";

/** Each of these may take the whole `timeout_s`. */
const MAX_CONSECUTIVE_UNANSWERED = 5;

/** How much of a result is kept: to show it, and for a model to answer from. */
const KEPT = { shown: 300, answered: 20_000 };

const replyChars = ({ calls }: Event): number =>
  calls.reduce((sum, { reply }) => sum + (reply ? shownText(reply).length : 0), 0);

/** Asks each query once, one at a time, and traces the results while their whole text is at hand. */
export async function searchAll({ session, corpus, progress, settings, onWork }: Connected): Promise<Asked> {
  if (progress.load?.stopped) return { turns: [], stopped: progress.load.stopped };
  const { depth = BENCH_DEFAULTS.depth, answers, limit_s } = settings.bench ?? {};
  const { documents, query_set: { queries = [] } = {} } = corpus;
  const [trace, domain] = [tracerOf(documents), `${documents[0]?.domain}`];
  const { max_query = Number.POSITIVE_INFINITY } = session.capabilities.limits;

  /** A server that takes no limit may return all that it has, of which only the first count. */
  function traced(items: Item[]): Search["results"] {
    const results: Search["results"] = [];
    const ranks = new Set<string | Item>();
    for (const item of items) {
      if (ranks.size === depth) break;
      const document = trace(item);
      ranks.add(document ?? item);
      results.push({ document, text: startOf(item.text ?? "", answers ? KEPT.answered : KEPT.shown) });
    }
    return results;
  }

  const searches: Search[] = [];
  let [unanswered, spentMs] = [0, 0];
  for (const { id, text } of queries) {
    if (unanswered === MAX_CONSECUTIVE_UNANSWERED) {
      const error = `not asked, after ${unanswered} searches in a row had no usable reply`;
      searches.push({ error, ms: 0, reply_chars: 0, results: [] });
      continue;
    }
    const crashes = session.crashes.length;
    const event = await session.invoke("search", { domain, query: cutTo(text, max_query), limit: depth });
    if (session.crashes.length > crashes) throw new ConnectionError(`at question ${id}, ${session.crashes.at(-1)}`);
    unanswered = isAnswered(event) ? 0 : unanswered + 1;
    const error = event.outcome === "ok" ? undefined : excerpt(event.error || "an error with no text", 400);
    searches.push({ error, ms: msOf(event), reply_chars: replyChars(event), results: traced(event.result.items) });
    onWork?.({ step: "searching", done: searches.length, total: queries.length });

    if (!error && searches.length > 1) spentMs += msOf(event);
    const late = pastLimit(searches.length, queries.length, spentMs, limit_s);
    if (late && !searches.some((each) => each.error)) return { turns: [], stopped: `searching was stopped ${late}` };
  }
  return { turns: [], searches, incomplete: searches.some(({ error }) => error) };
}
