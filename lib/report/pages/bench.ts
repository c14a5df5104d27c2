import { html } from "hono/html";
import type { WorstQuery } from "../../checks/retrieval/measurement.js";
import { type Bench, type BenchPart, headlineOf } from "../../engine/bench-summary.js";
import { answerRows, INTERVAL_NOTE, qualityRows, score, sizeOf, speedRows } from "../../results/bench-rows.js";
import { duration } from "../../results/wording.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { type Content, dataTable, fold, type Html, notice, section, tag, textTable } from "./parts.js";
import { type Series, sizeChart } from "./size-chart.js";
import { spaced } from "./spacing.js";

const FAILED_SHOWN = 20;

function charts({ parts }: Bench): Content {
  const measured = parts.filter(({ metrics }) => metrics.queries);
  const series = (name: string, metric: string, from: "metrics" | "bm25" = "metrics"): Series => ({
    name,
    points: measured.map((part) => ({
      ...{ size: part.metrics.documents ?? 1, value: part[from][metric] ?? 0 },
      interval: from === "metrics" ? part.intervals[metric] : undefined,
    })),
  });
  const quality = [
    series("nDCG@10", "ndcg@10"),
    series("nDCG@10 of BM25", "ndcg@10", "bm25"),
    series("recall@10", "recall@10"),
  ];
  const latency = [series("median", "search_p50_ms"), series("95th percentile", "search_p95_ms")];
  return (
    measured.length > 0 &&
    section(
      "As the store fills",
      html`<div class="columns">${sizeChart("Quality by number of documents", quality, (value) => value.toFixed(2), 1)}${sizeChart("Search time by number of documents", latency, duration)}</div>`,
    )
  );
}

function worstQuery({ id, text, kind, ndcg, bm25_ndcg, wanted, returned }: WorstQuery, index: number): Html {
  const list = (title: string, shown: WorstQuery["wanted"], absent: string): Html =>
    html`<div class="stack"><h3>${title}</h3>${shown.length ? shown.map(({ document, text }) => html`<p><code>${document ?? "untraceable"}</code> ${text || html`<small>${absent}</small>`}</p>`) : html`<p>Nothing.</p>`}</div>`;
  return fold(
    html`<b>${excerpt(text, 200)}</b> ${kind && tag(kind)} <small>${id}: nDCG@10 ${score(ndcg)}, BM25 ${score(bm25_ndcg)}</small>`,
    html`<div class="columns">${list("Relevant", wanted, "not in the dataset")}${list("What came back first", returned, "no text")}</div>`,
    index < 2,
  );
}

function failedSearches(part: BenchPart): Content {
  const failed = part.queries.filter(({ scores }) => !scores);
  return (
    failed.length > 0 &&
    section(
      `Failed searches in ${part.test_id}`,
      dataTable(`Failed searches in ${part.test_id}`, failed.slice(0, FAILED_SHOWN), [
        ["question", ({ id, text }) => `${id}: ${excerpt(text, 200)}`, "text"],
        ["error", ({ error }) => error && spaced(error), "text"],
      ]),
      failed.length > FAILED_SHOWN && `The run document has ${counted(failed.length - FAILED_SHOWN, "more question")}.`,
    )
  );
}

/** What a bench measured. */
export function benchSections(bench: Bench): Content {
  const headline = headlineOf(bench);
  const tabled = (title: string, rows: string[][], aside: string): Content =>
    rows.length > 0 && section(title, textTable(title, rows, "size"), aside);
  return [
    bench.notes.map((note) => notice(note, "pending")),
    charts(bench),
    tabled("Retrieval quality", qualityRows(bench), INTERVAL_NOTE),
    tabled("Speed and size", speedRows(bench), "One call at a time, as the client saw it."),
    tabled("The model's answers", answerRows(bench), "Scored by their words, with no judge."),
    bench.parts.map(failedSearches),
    !!headline?.worst.length &&
      section(
        "The worst questions",
        html`<div class="card flush">${headline.worst.map(worstQuery)}</div>`,
        `At ${sizeOf(headline)}.`,
      ),
  ];
}
