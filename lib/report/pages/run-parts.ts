import { html } from "hono/html";
import type { Outcome } from "../../checks/rep-result.js";
import { resultHead, resultText, score } from "../../results/bench-rows.js";
import type { Side } from "../../results/comparison.js";
import { decide, type Gate } from "../../results/gate.js";
import type { CaseResult, RunHeader, RunResults } from "../../results/run-document.js";
import { measuredOf } from "../../results/statistics/rates.js";
import { duration, figure, intervalText, modeText, passedOf, passRate, worstOf } from "../../results/wording.js";
import { sumOf } from "../../store/records.js";
import { counted, excerpt } from "../../system/plain-text.js";
import {
  badge,
  type Content,
  command,
  dataTable,
  type Html,
  notice,
  outcomeBar,
  runLink,
  type Tile,
  type Tone,
  tiles,
  unmeasuredNote,
  when,
} from "./parts.js";
import type { Place, Site } from "./site.js";
import { spaced } from "./spacing.js";

export const GATE_TONES: Record<Gate["status"], Tone> = { passed: "pass", failed: "fail", inconclusive: "error" };

/** A run's gate, with a notice where it says more than the counts do. */
export function gateOf({ written, known }: Site, results: RunResults): { gate: Gate; notice: Content } {
  const comparison = written?.comparison?.candidate.run_id === results.run_id ? written.comparison : undefined;
  const gate = comparison?.gate ?? decide(results, known);
  const isTold = comparison || gate.accepted.length + gate.remarks.length + (results.bench?.thresholds.length ?? 0) > 0;
  const text = html`<b>Gate ${gate.status}.</b> ${[gate.reason, ...gate.remarks].join(" ")}`;
  return { gate, notice: isTold && notice(text, GATE_TONES[gate.status]) };
}

export function statusBadge({ status, totals, workload }: RunHeader): Html {
  if (status === "finished" && workload === "bench" && worstOf(totals) === "pass") return badge("pending", "measured");
  if (status === "finished") return badge(worstOf(totals));
  return badge(status === "running" ? "pending" : "error", status === "failed" ? "broke off" : status);
}

/** The best page to look at for a case's result: its first failure, or else the list of its repetitions. */
export const resultPlace = (run_id: string, { test_id, example }: Pick<CaseResult, "test_id" | "example">): Place =>
  example && example.outcome !== "skipped"
    ? { page: "repetition", run_id, test_id, rep: example.rep }
    : { page: "repetitions", run_id, test_id };

const benchTiles = (metrics: Side["metrics"]): Html =>
  tiles([
    [
      "nDCG@10",
      score(metrics["ndcg@10"]),
      `${figure(metrics.queries ?? 0)} questions, ${figure(metrics.documents ?? 0)} documents`,
    ],
    ["Recall@10", score(metrics["recall@10"])],
    ["Search p95", duration(metrics.search_p95_ms ?? null)],
    ["Reply characters", figure(Math.round(metrics.reply_chars ?? 0))],
    [
      "Failed searches",
      html`<span class="${metrics.failed_queries ? "toned error" : ""}">${figure(metrics.failed_queries ?? 0)}</span>`,
    ],
  ]);

/** The pass rate and the four counts, which always stand together; for a bench, its headline figures. */
export function scoreboard({ totals, planned, workload, metrics }: Side): Html {
  if (workload === "bench") return benchTiles(metrics);
  const count = (name: string, outcome: Outcome): Tile => [
    name,
    html`<span class="${totals[outcome] ? `toned ${outcome}` : ""}" data-count="${outcome}">${figure(totals[outcome])}</span>`,
  ];
  return html`${tiles([
    ["Pass rate", passRate(totals), measuredOf(totals) > 0 && `95% interval ${intervalText(totals)}`],
    count("Passed", "pass"),
    count("Failed", "fail"),
    count("Errors", "error"),
    count("Skipped", "skipped"),
  ])}${outcomeBar(totals, planned)}`;
}

/** A run that has used up its budget goes on only under a larger one. */
const doubled = ({ max_tokens, max_cost }: RunHeader["budget"]): string[] => [
  ...(max_tokens ? ["--max-tokens", `${2 * max_tokens}`] : []),
  ...(max_cost ? ["--max-cost", `${2 * max_cost}`] : []),
];

/** How far a run has come, or why it did not get to its end. */
export function progressNotice(site: Site, { run_id, status, totals, planned, stop, budget }: RunHeader): Content {
  if (status === "finished") return false;
  const recorded = `${figure(sumOf(totals))} of ${counted(planned, "repetition")} recorded`;
  if (status === "running")
    return notice(
      html`<b>${stop ? "Stopping" : "Running"}${site.written && " when this report was written"}:</b> ${recorded}.`,
      "pending",
    );
  const larger = status === "stopped" ? doubled(budget) : [];
  return notice(
    html`<b>The run did not finish:</b> ${spaced(stop?.reason ?? `its process is gone, with ${recorded}`)}. Take it up${larger.length > 0 && ", under twice the budget,"} with ${command(site, ["resume", run_id, ...larger])}`,
  );
}

export const runsTable = (site: Site, runs: RunHeader[]): Html =>
  dataTable("Runs", runs, [
    ["run", (run) => runLink(site, run.run_id), "text"],
    ["started", (run) => when(run.started_at), "wide"],
    ["target", (run) => excerpt(run.target, 40), "wide text"],
    ["mode", (run) => modeText(run), "wide"],
    ["result", statusBadge],
    ["passed", (run) => passedOf(run.totals), "number wide"],
    [resultHead(runs), resultText, "number"],
    ["not measured", (run) => unmeasuredNote(run.totals), "wide quiet"],
  ]);
