import type { Quality } from "../checks/retrieval/figures.js";
import { MEASURES, type Measure } from "../checks/retrieval/metrics.js";
import type { Bench, BenchPart } from "../engine/bench-summary.js";
import type { RunRecord } from "../store/records.js";
import { excerpt } from "../system/plain-text.js";
import type { Comparison } from "./comparison.js";
import { CHANGE_NAMES, chance, duration, figure, passRate } from "./wording.js";

// A bench's figures as tables of plain text, each with its heads, for the terminal, Markdown and the pages alike.

export const MEASURE_NAMES: Record<Measure, string> = {
  "ndcg@10": "nDCG@10",
  "recall@5": "recall@5",
  "recall@10": "recall@10",
  "mrr@10": "MRR@10",
};

export const INTERVAL_NOTE =
  "± is the wider side of a 95% interval. BM25 is the built-in baseline on the same questions.";

/** Only a perfect score shows as 1. */
export const score = (value?: number): string =>
  value === undefined ? "n/a" : (value < 1 ? Math.min(value, 0.999) : value).toFixed(3);

export function withInterval({ metrics, intervals }: Quality, name: string): string {
  const [value, interval] = [metrics[name], intervals[name]];
  if (value === undefined || !interval) return "n/a";
  return `${score(value)} ±${(Math.ceil(100 * Math.max(value - interval[0], interval[1] - value)) / 100).toFixed(2)}`;
}

const whole = (value?: number): string => (value === undefined ? "n/a" : figure(Math.round(value)));

export const sizeOf = ({ metrics: { documents }, complete }: BenchPart): string =>
  `${whole(documents)} documents${complete ? "" : ", incomplete"}`;

/** A row for each size, and below it one for each kind of question. */
function byKind(parts: BenchPart[], heads: string[], cells: (quality: Quality) => string[] | undefined): string[][] {
  const row = (name: string, quality: Quality): string[][] =>
    [cells(quality)].flatMap((each) => (each ? [[name, ...each]] : []));
  const rows = parts.flatMap((part) => [
    ...row(sizeOf(part), part),
    ...part.kinds.flatMap((each) => row(`  ${excerpt(each.kind, 30)}`, each)),
  ]);
  return rows.length ? [["", ...heads], ...rows] : [];
}

export const qualityRows = ({ parts }: Bench): string[][] =>
  byKind(parts, ["questions", ...MEASURES.map((each) => MEASURE_NAMES[each]), "BM25 nDCG", "BM25 R@10"], (quality) => {
    const { metrics, bm25 } = quality;
    return [
      `${whole(metrics.queries)}${metrics.failed_queries ? ` (+${metrics.failed_queries} failed)` : ""}`,
      ...MEASURES.map((measure) => withInterval(quality, measure)),
      ...[score(bm25["ndcg@10"]), score(bm25["recall@10"])],
    ];
  });

export const answerRows = ({ parts }: Bench): string[][] =>
  byKind(parts, ["answers", "accuracy", "word F1", "tokens each"], (quality) => {
    const { answers, answer_tokens } = quality.metrics;
    if (!answers) return undefined;
    const tokens = answer_tokens ? whole(answer_tokens) : "";
    return [whole(answers), withInterval(quality, "answer_accuracy"), withInterval(quality, "answer_f1"), tokens];
  });

export function speedRows({ parts }: Bench): string[][] {
  const rows = parts.map((part) => {
    const { ingest_per_s: rate, searchable_ms, search_p50_ms, search_p95_ms, reply_chars } = part.metrics;
    return [
      ...[sizeOf(part), rate && rate < 10 ? rate.toFixed(1) : whole(rate)],
      ...[searchable_ms, search_p50_ms, search_p95_ms].map((ms) => duration(ms ?? null)),
      ...[whole(reply_chars), `${Math.ceil(1000 * (part.metrics.untraceable_share ?? 0)) / 10}%`],
    ];
  });
  const heads = [
    "",
    "writes a second",
    "searchable after",
    "search p50",
    "search p95",
    "reply characters",
    "untraceable",
  ];
  return rows.length ? [heads, ...rows] : [];
}

export function rankingRows({ rankings = [], cases }: Comparison): string[][] {
  const rows = cases.map(({ test_id, change, p }) => {
    const { queries, baseline, candidate, better, worse } = rankings.find((each) => each.test_id === test_id) ?? {};
    const named = { edited: "other documents or questions, not compared", too_few: "too few questions to know" };
    return [
      ...[test_id, whole(queries), score(baseline), score(candidate), whole(better), whole(worse)],
      change === "edited" || change === "too_few" ? named[change] : CHANGE_NAMES[change],
      p === null ? "" : chance(p),
    ];
  });
  return [
    ["case", "questions", "nDCG@10 before", "after", "better", "worse", "change", "corrected p of a fall"],
    ...rows,
  ];
}

export function lossRows({ rankings = [] }: Comparison): string[][] {
  const rows = rankings.flatMap(({ test_id, losses }) =>
    losses.map(({ id, text, baseline, candidate }) => [
      test_id,
      excerpt(id, 30),
      score(baseline),
      score(candidate),
      excerpt(text, 70),
    ]),
  );
  return rows.length ? [["case", "largest losses", "before", "after", ""], ...rows] : [];
}

/** `nDCG@10 0.679 over 300 questions and 5,183 documents` */
export function headlineText(metrics: Record<string, number>): string {
  const { queries, documents, refused_documents: refused, failed_queries: failed } = metrics;
  const measured = `nDCG@10 ${score(metrics["ndcg@10"])} over ${whole(queries)} question${queries === 1 ? "" : "s"} and ${whole(documents)} documents`;
  return [
    queries ? measured : "nothing was measured",
    refused && `${whole(refused)} of the documents refused`,
    failed && `incomplete, since ${whole(failed)} of the searches failed`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** The one figure that stands for a run in a list. A bench has no pass rate worth the name. */
export const resultText = ({
  workload,
  totals,
  metrics,
}: Pick<RunRecord, "workload" | "totals" | "metrics">): string =>
  workload === "bench" ? `nDCG ${score(metrics?.["ndcg@10"])}` : passRate(totals);

export const resultHead = (runs: Pick<RunRecord, "workload">[]): string =>
  runs.some(({ workload }) => workload === "bench") ? "pass rate or nDCG@10" : "pass rate";
