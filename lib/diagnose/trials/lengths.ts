import { ownWords } from "../../adapters/availability.js";
import { createSample, type Sample } from "../../adapters/sample.js";
import type { Limits } from "../../contract/adapter.js";
import type { Event } from "../../contract/history.js";
import { type Bench, isStored, quote, replied, show, store, type Trial } from "./trial.js";

type Limit = Exclude<keyof Limits, "unique_titles" | "id_pattern" | "max_query">;

/** The extremes of the bundled cases, and lengths that the plain sample has shown to work. */
export const EXTREME: Record<Limit, number> = {
  min_content: 20,
  max_content: 70_100,
  min_title: 13,
  max_title: 340,
  max_results: 20,
};
const PLAIN: Record<Limit, number> = {
  min_content: 100,
  max_content: 80,
  min_title: 42,
  max_title: 40,
  max_results: 10,
};

const ofLength = (text: string, length: number): string => `${text.padEnd(length, " and so on").slice(0, length - 1)}x`;

export function sampleWith(limit: Limit, length: number, limits: Limits): Sample {
  const sample = createSample(limits);
  if (limit.endsWith("title"))
    return {
      ...sample,
      title: `${sample.title.slice(0, 13)}${" and so on".repeat(length)}`.slice(0, length).replace(/ $/, "x"),
    };
  return limit.endsWith("content") ? { ...sample, content: ofLength(sample.canary, length) } : sample;
}

/** The whole numbers in a text, with 10,000 and 10K read as one each. */
export const figuresIn = (text: string): number[] =>
  [...text.replace(/(?<=\d)[,_](?=\d{3})/g, "").matchAll(/(\d+)( ?kb?\b)?/gi)].flatMap(([, digits, thousands]) =>
    thousands ? [Number(digits) * 1000, Number(digits) * 1024] : Number(digits),
  );

/** The refusal of a call at this length, if there is one. */
function refusalAt({ capabilities, using }: Bench, limit: Limit, length: number): Promise<Event | undefined> {
  const sample = sampleWith(limit, length, capabilities.limits);
  return using([sample], async (session) => {
    const event = await (limit === "max_results"
      ? session.invoke("search", { domain: sample.domain, query: sample.absent, limit: length }).then(replied)
      : store(session, sample));
    if (event.outcome !== "ok") return event;
    // It can be deleted only once it has arrived.
    if (limit !== "max_results" && isStored(event)) await show(session, [sample]).catch(() => false);
    return undefined;
  });
}

/** Tries an extreme. After a refusal it tries the figures in the error, and then steps toward a length that works. */
const limitTrial =
  (limit: Limit, needs: string): Trial =>
  async (bench) => {
    const { limits, operations } = bench.capabilities;
    if (!operations[limit === "max_results" ? "search" : "ingest"]?.features.includes(needs)) return undefined;
    const isMost = limit.startsWith("max");
    const extreme = Math[isMost ? "min" : "max"](EXTREME[limit], limits[limit] ?? EXTREME[limit]);
    const refusal = await refusalAt(bench, limit, extreme);
    const call = refusal?.calls.at(-1);
    if (!refusal || !call) return undefined;

    const isNearer = (length: number): boolean =>
      isMost ? length < extreme && length >= PLAIN[limit] : length > extreme && length <= 10_000;
    const stated = figuresIn(ownWords(call));
    const steps = Array.from({ length: 10 }, (_, n) => Math.floor(extreme * (isMost ? 0.5 : 2) ** (n + 1)));
    const problem = `${limit === "max_results" ? `a limit of ${extreme}` : `a ${needs} of ${extreme} characters`} is refused; ${quote(refusal)}`;
    for (const length of [...stated.slice(0, 6), ...steps, PLAIN[limit]].filter(isNearer))
      if (!(await refusalAt(bench, limit, length)))
        return { key: `limits.${limit}`, problem, fix: { [`limits.${limit}`]: length } };
    return { key: `limits.${limit}`, problem };
  };

export const LENGTH_TRIALS: Trial[] = [
  limitTrial("min_content", "content"),
  limitTrial("max_content", "content"),
  limitTrial("min_title", "title"),
  limitTrial("max_title", "title"),
  limitTrial("max_results", "limit"),
];
