import { html } from "hono/html";
import type { OpenRun, RunResults } from "../../results/run-document.js";
import type { Summary } from "../../results/run-summary.js";
import { duration, figure, listed, modeText, percent } from "../../results/wording.js";
import { percentile } from "../../store/histogram.js";
import type { Histogram } from "../../store/records.js";
import { groupBy } from "../../system/group-by.js";
import { counted } from "../../system/plain-text.js";
import { benchSections } from "./bench.js";
import { findingsSection, promisesSection } from "./findings.js";
import { grid } from "./grid.js";
import type { Page } from "./layout.js";
import { runAt } from "./lookup.js";
import {
  action,
  type Column,
  type Content,
  dataTable,
  facts,
  guarded,
  type Html,
  link,
  notice,
  runLink,
  SIGNS,
  section,
  spendingSection,
  when,
} from "./parts.js";
import { problemsByCause } from "./problems.js";
import { gateOf, progressNotice, scoreboard, statusBadge } from "./run-parts.js";
import type { PlaceOf, Site } from "./site.js";
import { spaced } from "./spacing.js";

type Timing = [name: string, histogram: Histogram];

const countOf = (histogram: Histogram): number => Object.values(histogram).reduce((sum, count) => sum + count, 0);

function timingTable(label: string, [name, unit]: [string, string], rows: Timing[]): Html {
  const at = (head: string, fraction: number, classes = ""): Column<Timing> => [
    head,
    ([, histogram]) => duration(percentile(histogram, fraction)),
    `number ${classes}`,
  ];
  return dataTable(label, rows, [
    [name, ([each]) => html`<code>${each}</code>`],
    [unit, ([, histogram]) => figure(countOf(histogram)), "number wide"],
    at("median", 0.5),
    at("95th", 0.95),
    at("99th", 0.99, "wide"),
    at("slowest", 1, "wide"),
  ]);
}

function timings({ latency_ms, index_lag_ms, partial }: Summary): Content {
  if (partial)
    return notice(
      "Latencies, scores and cost are added up when the run ends. Until then a case's failures stand under the cause of its first.",
      "pending",
    );
  const tools = Object.entries(latency_ms).sort(([a], [b]) => a.localeCompare(b, "en"));
  return [
    tools.length > 0 &&
      section(
        "Tool latency",
        timingTable("Tool latency", ["tool", "calls"], tools),
        "Percentiles, as the client saw them, to two digits.",
      ),
    countOf(index_lag_ms) > 0 &&
      section(
        "Indexing lag",
        timingTable("Indexing lag", ["step", "repetitions"], [["ingest to searchable", index_lag_ms]]),
        "0 means that the first look found the documents.",
      ),
  ];
}

function skips(site: Site, { cases }: RunResults): Content {
  const skipped = cases.filter((each) => each.example?.outcome === "skipped");
  const rows = [...groupBy(skipped, (each) => each.example?.reason)];
  return (
    rows.length > 0 &&
    section(
      "Skipped",
      dataTable("Skipped", rows, [
        ["why", ([reason]) => spaced(reason ?? ""), "text wide prose"],
        [
          "cases",
          ([, own]) =>
            own.map(({ test_id }, index) => [index > 0 && ", ", link(site, { page: "case", test_id }, test_id)]),
        ],
      ]),
    )
  );
}

function settings(site: Site, { results, request }: OpenRun): Html {
  const { target, mode, models, seed, started_at, finished_at, threshold, derived, budget, statistics } = results;
  const unassessed = mode === "scripted" ? (request?.cases.filter((each) => each.tests_reasoning) ?? []) : [];
  return facts([
    ["Target", target],
    ["Mode", modeText(results)],
    ["Dataset", results.bench?.dataset],
    ["Generator", models.generator],
    ["Agent", models.agent],
    ["Judge", models.judge],
    ["Threshold", threshold],
    [derived?.how === "replay" ? "Replay of" : "Judged again from", derived && runLink(site, derived.from)],
    ["Started", when(started_at)],
    ["Took", finished_at && duration(Date.parse(finished_at) - Date.parse(started_at))],
    ["Seed", seed],
    [
      "Budget",
      [budget.max_tokens && `${figure(budget.max_tokens)} tokens`, budget.max_cost && `$${budget.max_cost}`]
        .filter(Boolean)
        .join(", "),
    ],
    ...statistics.pass_hat_k
      .filter(({ k }) => k > 1 && !results.bench)
      .map(({ k, value }): [string, string] => [`pass^${k}`, percent(value)]),
    ["Flaky", listed(statistics.flaky)],
    ["Reasoning not assessed", listed(unassessed.map((each) => each.test_id))],
  ]);
}

export async function runPage(site: Site, { run_id: asked, from = 0 }: PlaceOf<"run">): Promise<Page> {
  const run = await site.open(await runAt(site, asked));
  const { results, summary, request } = run;
  const { run_id, target, totals, left_behind } = results;
  const { gate, notice: gateNotice } = gateOf(site, results);
  return {
    title: `Run ${run_id}`,
    body: [
      html`<div class="heading"><div class="row"><h1>Run ${run_id}</h1>${statusBadge(results)}</div><p>${action(site, { page: "comparison", b: run_id }, "Compare")}</p></div>`,
      progressNotice(site, results),
      gateNotice,
      !request && notice("The run's settings and cases cannot be shown: a stored artifact is damaged."),
      findingsSection(site, results),
      left_behind > 0 && notice(`${counted(left_behind, "document")} may still be in ${target}.`),
      html`<div class="card stack">${scoreboard(results)}${settings(site, run)}</div>`,
      promisesSection(results),
      results.bench && benchSections(results.bench),
      totals.fail + totals.error > 0 &&
        section("Failures and errors", await guarded("The failures", () => problemsByCause(site, results, gate, 100))),
      section(
        "Repetitions",
        await guarded("The grid", () => grid(site, run, from)),
        Object.entries(SIGNS).map(
          ([tone, sign]) => html`<span class="legend"><b class="toned ${tone}">${sign}</b> ${tone}</span> `,
        ),
      ),
      skips(site, results),
      await guarded("The latencies", () => timings(summary)),
      spendingSection(results.usage, results.models),
    ],
  };
}
