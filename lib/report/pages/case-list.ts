import { html } from "hono/html";
import pMap from "p-map";
import type { Case } from "../../cases/schema.js";
import type { OpenRun } from "../../results/run-document.js";
import { QUERIES } from "../../results/run-summary.js";
import { isFlaky } from "../../results/statistics/rates.js";
import { passedOf, worstOf } from "../../results/wording.js";
import type { CaseSummary } from "../../store/records.js";
import { groupBy } from "../../system/group-by.js";
import { type Filterable, fitsFilter } from "./filter.js";
import { badge, type Content, type Html, link, spoken } from "./parts.js";
import { resultPlace } from "./run-parts.js";
import type { Site } from "./site.js";

/** How many of a case's results are searched for one of the target. */
const SEARCHED = 50;

interface Entry extends Filterable {
  testCase: Case;
  last: CaseSummary | undefined;
}

function entryOf(testCase: Case, last: CaseSummary | undefined): Entry {
  const { test_id, title, category, severity, tags } = testCase;
  const outcomes = last
    ? [worstOf(last.totals), last.totals.error > 0 && "error", isFlaky(last.totals) && "flaky"]
    : [];
  const words = [test_id, title, category, spoken(category), ...tags].join(" ").toLowerCase();
  return { testCase, last, words, facets: [severity, ...outcomes].flatMap((facet) => facet || []) };
}

async function entriesOf(site: Site, latest: OpenRun | undefined, target: string | undefined): Promise<Entry[]> {
  const cases = new Map([...(latest?.request?.cases ?? []), ...site.cases].map((each) => [each.test_id, each]));
  const own = latest?.results.target === target ? latest?.summary.cases : [];
  const current = new Map(own?.map((each) => [each.test_id, each]));
  const lastOf = async (id: string): Promise<CaseSummary | undefined> =>
    current.get(id) ??
    (await site.store.caseHistory(id, { limit: SEARCHED })).items.find((each) => each.target === target);
  const sorted = [...cases.values()].sort((a, b) => a.test_id.localeCompare(b.test_id, "en"));
  return pMap(sorted, async (each) => entryOf(each, await lastOf(each.test_id)), QUERIES);
}

/** Every case by category, with its last result on one target, and the filter. */
export async function caseList(
  site: Site,
  latest: OpenRun | undefined,
  { filter = "", target: asked }: { filter?: string; target?: string },
): Promise<Html> {
  const entries = await entriesOf(site, latest, asked ?? latest?.results.target);
  const fits = (entry: Entry): boolean => fitsFilter(entry, filter);
  function result({ run_id, test_id, example, mode, totals }: CaseSummary): Content {
    const isEarlier = run_id !== latest?.results.run_id;
    return link(site, resultPlace(run_id, { test_id, example }), [
      isEarlier && html`<small>earlier${mode !== latest?.results.mode && `, ${mode}`}</small> `,
      badge(worstOf(totals), worstOf(totals) === "pending" ? "pending" : passedOf(totals)),
    ]);
  }
  function row(entry: Entry): Html {
    const { testCase, last, words, facets } = entry;
    return html`<li data-words="${words}" data-facets="${facets.join(" ")}" ${!fits(entry) && "hidden"}><span>${link(site, { page: "case", test_id: testCase.test_id }, testCase.test_id)}</span><span>${testCase.title}</span><span>${last ? result(last) : html`<small>not run</small>`}</span></li>`;
  }
  const groups = [...groupBy(entries, (each) => each.testCase.category)].sort(([a], [b]) => a.localeCompare(b, "en"));
  return html`<form role="search" class="row"><label class="stack"><span class="quiet">Filter by id, title, category, tag, severity or outcome</span><input id="filter" name="filter" type="search" value="${filter}" autocomplete="off"></label>${asked !== undefined && html`<input type="hidden" name="target" value="${asked}">`}
<span class="quiet" role="status"><span id="shown">${entries.filter(fits).length} of ${entries.length}</span> shown</span></form>
<div class="categories">${groups.map(
    ([category, own]) =>
      html`<div class="card flush category" ${!own.some(fits) && "hidden"}><h3 class="capital">${spoken(category)}</h3><ul class="cases lines">${own.map(row)}</ul></div>`,
  )}</div>`;
}
