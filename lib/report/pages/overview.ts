import { html } from "hono/html";
import pMap from "p-map";
import type { Case } from "../../cases/schema.js";
import { decide } from "../../results/gate.js";
import { type OpenRun, runHeader } from "../../results/run-document.js";
import { QUERIES } from "../../results/run-summary.js";
import { isFlaky } from "../../results/statistics/rates.js";
import { modeText, passedOf, worstOf } from "../../results/wording.js";
import type { CaseSummary } from "../../store/records.js";
import { groupBy } from "../../system/group-by.js";
import { excerpt } from "../../system/plain-text.js";
import { benchSections } from "./bench.js";
import { passRateChart } from "./chart.js";
import type { Page } from "./layout.js";
import {
  action,
  badge,
  type Content,
  facts,
  guarded,
  type Html,
  link,
  notice,
  runLink,
  section,
  spoken,
  when,
} from "./parts.js";
import { problemsByCause } from "./problems.js";
import {
  findingNotices,
  gateOf,
  progressNotice,
  resultPlace,
  runsTable,
  scoreboard,
  statusBadge,
} from "./run-parts.js";
import type { PlaceOf, Site } from "./site.js";

const CHARTED = 40;
const LISTED = 5;

async function latestRun(site: Site, { results }: OpenRun): Promise<Content> {
  const { run_id, target, models, started_at } = results;
  return html`<div class="heading"><div class="row"><h1>${site.written ? "Report" : "Latest run"}</h1>${statusBadge(results)}</div><p>${link(site, { page: "run", run_id }, "Open the run")}</p></div>
${progressNotice(results)}${results.bench && gateOf(site, results).notice}${findingNotices(site, results)}
<div class="card stack">${scoreboard(results)}${facts([
    ["Run", runLink(site, run_id)],
    ["Target", excerpt(target, 80)],
    ["Mode", modeText(results)],
    ["Agent", models.agent],
    ["Started", when(started_at)],
  ])}</div>
${results.bench && benchSections(results.bench)}${await guarded("The failures", () => problemsByCause(site, results, decide(results, site.known), LISTED))}`;
}

interface Entry {
  testCase: Case;
  last: CaseSummary | undefined;
  /** All that the filter looks in. */
  words: string;
}

function entryOf(testCase: Case, last: CaseSummary | undefined): Entry {
  const { test_id, title, category, severity, tags } = testCase;
  const outcome = last ? [worstOf(last.totals), isFlaky(last.totals) ? "flaky" : ""] : [];
  const words = [test_id, title, category, spoken(category), severity, ...tags, ...outcome].join(" ").toLowerCase();
  return { testCase, last, words };
}

function caseList(site: Site, entries: Entry[], filter: string, latestId: string | undefined): Html {
  const wanted = filter.toLowerCase().split(/\s+/);
  const fits = ({ words }: Entry): boolean => wanted.every((word) => words.includes(word));
  function row(entry: Entry): Html {
    const { testCase, last, words } = entry;
    const result =
      last &&
      link(site, resultPlace(last.run_id, last), [
        last.run_id !== latestId && html`<small>earlier</small> `,
        badge(worstOf(last.totals), worstOf(last.totals) === "pending" ? "pending" : passedOf(last.totals)),
      ]);
    return html`<li data-words="${words}" ${!fits(entry) && "hidden"}><span>${link(site, { page: "case", test_id: testCase.test_id }, testCase.test_id)}</span><span>${testCase.title}</span><span>${result ?? html`<small>not run</small>`}</span></li>`;
  }
  const groups = [...groupBy(entries, (each) => each.testCase.category)].sort(([a], [b]) => a.localeCompare(b, "en"));
  return html`<form role="search" class="row"><label class="stack"><span class="quiet">Filter by id, title, category, tag, severity or outcome</span><input id="filter" name="filter" type="search" value="${filter}" autocomplete="off"></label>
<span class="quiet" role="status"><span id="shown">${entries.filter(fits).length} of ${entries.length}</span> shown</span></form>
<div class="categories">${groups.map(
    ([category, own]) =>
      html`<div class="card flush category" ${!own.some(fits) && "hidden"}><h3 class="capital">${spoken(category)}</h3><ul class="cases lines">${own.map(row)}</ul></div>`,
  )}</div>`;
}

async function caseEntries(site: Site, latest: OpenRun | undefined): Promise<Entry[]> {
  const cases = new Map([...(latest?.request?.cases ?? []), ...site.cases].map((each) => [each.test_id, each]));
  const current = new Map(latest?.summary.cases.map((each) => [each.test_id, each]));
  const lastOf = async (id: string): Promise<CaseSummary | undefined> =>
    current.get(id) ?? (await site.store.caseHistory(id, { limit: 1 })).items[0];
  const sorted = [...cases.values()].sort((a, b) => a.test_id.localeCompare(b.test_id, "en"));
  return pMap(sorted, async (each) => entryOf(each, await lastOf(each.test_id)), QUERIES);
}

export async function overviewPage(site: Site, { filter = "" }: PlaceOf<"overview">): Promise<Page> {
  const { items } = await site.store.listRuns({ limit: CHARTED });
  const featured = site.written?.run ?? items[0];
  const latest = featured && (await site.open(featured));
  const runs = await Promise.all(
    items.map((run) => (run.run_id === latest?.results.run_id ? latest.results : runHeader(site.store, run))),
  );
  const chart = passRateChart(runs.filter(({ workload }) => workload === "cases"));
  return {
    title: "Overview",
    live: latest?.results.status === "running",
    body: [
      latest
        ? await guarded("The latest run", () => latestRun(site, latest))
        : html`<h1>Overview</h1>${notice(html`No run is stored yet. Start one with <code>brainproof run</code>`, "pending")}`,
      chart && section("Pass rate over time", chart, "One point for each finished run, with its 95% interval."),
      section(
        "Cases",
        await guarded("The cases", async () =>
          caseList(site, await caseEntries(site, latest), filter, featured?.run_id),
        ),
        "Each with its last result.",
      ),
      runs.length > 1 &&
        section("Recent runs", runsTable(site, runs.slice(0, LISTED)), action(site, { page: "runs" }, "All runs")),
    ],
  };
}
