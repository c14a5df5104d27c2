import { html } from "hono/html";
import { decide } from "../../results/gate.js";
import { type OpenRun, runHeader } from "../../results/run-document.js";
import { modeText } from "../../results/wording.js";
import type { RunRecord } from "../../store/records.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { benchSections } from "./bench.js";
import { caseList } from "./case-list.js";
import { passRateChart, seriesOrder } from "./chart.js";
import { findingsSection, promisesSection } from "./findings.js";
import type { Page } from "./layout.js";
import { action, type Content, command, facts, guarded, link, notice, runLink, section, when } from "./parts.js";
import { problemsByCause } from "./problems.js";
import { gateOf, progressNotice, runsTable, scoreboard, statusBadge } from "./run-parts.js";
import type { PlaceOf, Site } from "./site.js";

const CHARTED = 40;
const LISTED = 5;

async function latestRun(site: Site, { results }: OpenRun): Promise<Content> {
  const { run_id, target, models, started_at } = results;
  return html`<div class="heading"><div class="row"><h1>${site.written ? "Report" : "Latest run"}</h1>${statusBadge(results)}</div><p>On ${excerpt(target, 80)}. ${link(site, { page: "run", run_id }, "Open the run")}</p></div>
${progressNotice(site, results)}${results.bench && gateOf(site, results).notice}${findingsSection(site, results)}${results.bench && !site.written && notice(html`A bench looks for no faults. ${link(site, { page: "scorecard" }, "The scorecard")} has the findings of each target.`, "pending")}
<div class="card stack">${scoreboard(results)}${facts([
    ["Run", runLink(site, run_id)],
    ["Target", excerpt(target, 80)],
    ["Mode", modeText(results)],
    ["Agent", models.agent],
    ["Started", when(started_at)],
  ])}</div>
${promisesSection(results)}${results.bench && benchSections(results.bench)}${await guarded("The failures", () => problemsByCause(site, results, decide(results, site.known), LISTED))}`;
}

/** Links to the case list of each target that has run cases lately. */
function targetChoice(site: Site, runs: RunRecord[], chosen: string | undefined): Content {
  const targets = new Set(runs.filter(({ workload = "cases" }) => workload === "cases").map((run) => run.target));
  const choice = (target: string): Content =>
    target === chosen
      ? html`<b aria-current="true">${target}</b>`
      : html`<a href="${site.href({ page: "overview", target })}#cases">${target}</a>`;
  const hasOthers = [...targets].some((target) => target !== chosen);
  return (
    hasOthers &&
    !site.written &&
    html`<nav class="row targets" aria-label="Target"><span class="quiet">Target</span>${[...targets].sort().map(choice)}</nav>`
  );
}

export async function overviewPage(site: Site, place: PlaceOf<"overview">): Promise<Page> {
  const { items } = await site.store.listRuns({ limit: CHARTED });
  const featured = site.written?.run ?? items[0];
  const latest = featured && (await site.open(featured));
  const runs = await Promise.all(
    items.map((run) => (run.run_id === latest?.results.run_id ? latest.results : runHeader(site.store, run))),
  );
  const chart = (!site.written || runs.length > 1) && passRateChart(runs, await seriesOrder(site.store));
  const target = place.target ?? featured?.target;
  return {
    title: "Overview",
    body: [
      latest
        ? await guarded("The latest run", () => latestRun(site, latest))
        : html`<h1>Overview</h1>${notice(html`No run is stored yet. Start one with ${command(site, ["run"])}`, "pending")}`,
      chart &&
        section(
          "Pass rate over time",
          chart,
          `Of the last ${counted(runs.length, "run")}, each with its 95% interval.`,
        ),
      section(
        html`<span id="cases">Cases</span>`,
        [targetChoice(site, items, target), await guarded("The cases", () => caseList(site, latest, place))],
        target !== undefined && `Each with its last result on ${excerpt(target, 80)}.`,
      ),
      runs.length > 1 &&
        section("Recent runs", runsTable(site, runs.slice(0, LISTED)), action(site, { page: "runs" }, "All runs")),
    ],
  };
}
