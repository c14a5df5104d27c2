import { html, raw } from "hono/html";
import { OUTCOMES, type Outcome } from "../../checks/rep-result.js";
import { duration, figure, intervalText, passedOf, passRate, percent } from "../../results/wording.js";
import { sumOf } from "../../store/records.js";
import type { Page } from "./layout.js";
import { caseIn, runAt } from "./lookup.js";
import {
  action,
  badge,
  type Content,
  dataTable,
  link,
  notice,
  outcomeBar,
  type Tile,
  tiles,
  unmeasuredNote,
} from "./parts.js";
import type { PlaceOf, Site } from "./site.js";
import { spaced } from "./spacing.js";

/** One case in one run: its repetitions, a page at a time. */
export async function repetitionsPage(site: Site, place: PlaceOf<"repetitions">): Promise<Page> {
  const { results } = await site.open(await runAt(site, place.run_id));
  const { run_id } = results;
  const { test_id, totals, mean_score, pass_hat_k } = caseIn(results, place.test_id);
  const { items, next } = await site.store.listReps(run_id, {
    test_id,
    outcome: place.outcome,
    cursor: place.cursor,
    limit: 50,
  });

  function choice(outcome: Outcome | undefined): Content {
    const label = `${outcome ?? "all"} (${figure(outcome ? totals[outcome] : sumOf(totals))})`;
    if (outcome === place.outcome) return html`<b ${raw('aria-current="true"')}>${label}</b>`;
    return link(site, { page: "repetitions", run_id, test_id, outcome }, label);
  }
  const present = OUTCOMES.filter((outcome) => totals[outcome]);
  const allOf = pass_hat_k
    .filter(({ k }) => k > 1)
    .map(({ k, value }): Tile => [`pass^${k}`, percent(value), `that ${k} all pass`]);
  return {
    title: `${test_id} in ${run_id}`,
    trail: [
      ["Overview", { page: "overview" }],
      [run_id, { page: "run", run_id }],
    ],
    body: [
      html`<div class="heading"><h1>${test_id} in this run</h1><p>${action(site, { page: "case", test_id }, "About this case")}</p></div>`,
      html`<div class="card stack">${tiles([
        ["Pass rate", passRate(totals), intervalText(totals)],
        ["Passed", passedOf(totals), unmeasuredNote(totals)],
        ["Mean score", mean_score?.toFixed(1) ?? "n/a"],
        ...allOf,
      ])}${outcomeBar(totals)}</div>`,
      present.length > 1 && html`<nav class="row" aria-label="Outcome">${[undefined, ...present].map(choice)}</nav>`,
      items.length
        ? dataTable("Repetitions", items, [
            [
              "repetition",
              ({ rep }) => link(site, { page: "repetition", run_id, test_id, rep }, `rep ${rep}`),
              "whole",
            ],
            ["outcome", (rep) => badge(rep.outcome)],
            ["score", (rep) => rep.score ?? "n/a", "number"],
            ["cause", (rep) => rep.cause],
            ["reason", (rep) => spaced(rep.reason, 300), "text wide prose"],
            ["time", (rep) => duration(rep.duration_ms), "number wide"],
          ])
        : notice("No such repetition is recorded.", "pending"),
      next &&
        html`<p>${action(site, { ...place, cursor: next }, "More repetitions") || "The CSV and JSON reports list the rest."}</p>`,
    ],
  };
}
