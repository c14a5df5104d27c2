import { html } from "hono/html";
import type { Outcome } from "../../checks/rep-result.js";
import type { Side } from "../../results/comparison.js";
import type { Gate } from "../../results/gate.js";
import type { CaseResult, RunHeader, RunResults } from "../../results/run-document.js";
import { measuredOf } from "../../results/statistics/rates.js";
import { figure, findingLine, intervalText, passedOf, passRate, worstOf } from "../../results/wording.js";
import { sumOf } from "../../store/records.js";
import { counted, excerpt } from "../../system/plain-text.js";
import {
  badge,
  type Content,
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

export const GATE_TONES: Record<Gate["status"], Tone> = { passed: "pass", failed: "fail", inconclusive: "error" };

export function statusBadge({ status, totals }: RunHeader): Html {
  if (status === "finished") return badge(worstOf(totals));
  return badge(status === "running" ? "pending" : "error", status === "failed" ? "broke off" : status);
}

/** The best page to look at for a case's result: its first failure, or else the list of its repetitions. */
export const resultPlace = (run_id: string, { test_id, example }: Pick<CaseResult, "test_id" | "example">): Place =>
  example && example.outcome !== "skipped"
    ? { page: "repetition", run_id, test_id, rep: example.rep }
    : { page: "repetitions", run_id, test_id };

/** The pass rate and the four counts, which always stand together. */
export const findingNotices = ({ findings }: RunResults): Html[] =>
  findings.map((finding) => notice(findingLine(finding), "fail"));

export function scoreboard({ totals, planned }: Side): Html {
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

/** How far a run has come, or why it did not get to its end. */
export function progressNotice({ run_id, status, totals, planned, stop }: RunHeader): Content {
  if (status === "finished") return false;
  const recorded = `${figure(sumOf(totals))} of ${counted(planned, "repetition")} recorded`;
  if (status === "running") return notice(html`<b>${stop ? "Stopping" : "Running"}:</b> ${recorded}.`, "pending");
  return notice(
    html`<b>The run did not finish:</b> ${stop?.reason ?? `its process is gone, with ${recorded}`}. Take it up with <code>brainproof resume ${run_id}</code>`,
  );
}

export const runsTable = (site: Site, runs: RunHeader[]): Html =>
  dataTable("Runs", runs, [
    [
      "run",
      (run) => [runLink(site, run.run_id), html`<small class="narrow">${excerpt(run.target, 40)}, ${run.mode}</small>`],
      "text",
    ],
    ["started", (run) => when(run.started_at), "wide"],
    ["target", (run) => excerpt(run.target, 40), "wide text"],
    ["mode", (run) => `${run.mode}${run.derived ? `, ${run.derived.how}` : ""}`, "wide"],
    ["result", statusBadge],
    ["passed", (run) => passedOf(run.totals), "number wide"],
    ["pass rate", (run) => passRate(run.totals), "number"],
    ["not measured", (run) => unmeasuredNote(run.totals), "wide quiet"],
  ]);
