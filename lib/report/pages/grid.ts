import { html } from "hono/html";
import pMap from "p-map";
import { OUTCOMES } from "../../checks/rep-result.js";
import type { CaseResult, OpenRun } from "../../results/run-document.js";
import { QUERIES } from "../../results/run-summary.js";
import { isFlaky } from "../../results/statistics/rates.js";
import { figure, passedOf, worstOf } from "../../results/wording.js";
import { sumOf } from "../../store/records.js";
import { action, type Content, type Html, link, SIGNS, type Tone } from "./parts.js";
import type { Site } from "./site.js";

const ROWS = 100;
const COLUMNS = 20;
const ORDER: Tone[] = ["fail", "error", "pending", "pass", "skipped"];

/** The outcomes of a case's first repetitions. Where all came out alike, no record has to be read for them. */
async function outcomesOf(
  site: Site,
  runId: string,
  { test_id, totals }: CaseResult,
  planned: number,
): Promise<Tone[]> {
  const length = Math.min(planned, COLUMNS);
  const only = sumOf(totals) ? OUTCOMES.find((outcome) => totals[outcome] === planned) : "pending";
  if (only) return Array<Tone>(length).fill(only);
  const { items } = await site.store.listReps(runId, { test_id, limit: length });
  return Array.from({ length }, (_, index) => items.find(({ rep }) => rep === index + 1)?.outcome ?? "pending");
}

/** Case against repetition, failures first. */
export async function grid(site: Site, { results, request }: OpenRun, from: number): Promise<Content> {
  const { run_id, cases } = results;
  const planned = new Map(request?.cases.map((each) => [each.test_id, each.repetitions]));
  const plannedOf = (result: CaseResult): number => planned.get(result.test_id) ?? sumOf(result.totals);
  const rank = (result: CaseResult): number => ORDER.indexOf(worstOf(result.totals));
  const shown = cases.toSorted((a, b) => rank(a) - rank(b)).slice(from, from + ROWS);

  function cell(test_id: string, tone: Tone, rep: number): Html {
    const href = tone !== "pending" && site.href({ page: "repetition", run_id, test_id, rep });
    const label = `${test_id} rep ${rep}: ${tone}`;
    return href
      ? html`<a class="cell ${tone}" href="${href}" aria-label="${label}" title="${label}">${SIGNS[tone]}</a>`
      : html`<span class="cell ${tone}" role="img" aria-label="${label}">${SIGNS[tone]}</span>`;
  }
  async function row(result: CaseResult): Promise<Content> {
    const { test_id, totals } = result;
    const outcomes = await outcomesOf(site, run_id, result, plannedOf(result));
    const more = plannedOf(result) - outcomes.length;
    return html`<li>${link(site, { page: "repetitions", run_id, test_id }, test_id)}<span class="cells">${outcomes.map((tone, index) => cell(test_id, tone, index + 1))}${more > 0 && html`<small>+${figure(more)}</small>`}</span><small class="number">${isFlaky(totals) && "flaky "}${passedOf(totals)}</small></li>`;
  }

  const widest = Math.min(COLUMNS, Math.max(1, ...shown.map(plannedOf)));
  // Many narrow rows flow into columns.
  const width = shown.length > 12 ? `${Math.ceil(11 + 1.7 * widest)}rem` : "100rem";
  return [
    html`<div class="card"><ul class="grid" style="--least:${width}">${await pMap(shown, row, QUERIES)}</ul></div>`,
    cases.length > from + ROWS &&
      html`<p>${action(site, { page: "run", run_id, from: from + ROWS }, "More cases")}</p>`,
  ];
}
