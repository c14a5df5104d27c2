import { html } from "hono/html";
import pMap from "p-map";
import { CAUSES, type Cause } from "../../checks/rep-result.js";
import { acceptedReason, type Gate } from "../../results/gate.js";
import type { CaseResult, RunResults } from "../../results/run-document.js";
import { QUERIES } from "../../results/run-summary.js";
import { sumOf } from "../../store/records.js";
import { counted } from "../../system/plain-text.js";
import { badge, type Content, type Html, link, tag } from "./parts.js";
import { resultPlace } from "./run-parts.js";
import type { Site } from "./site.js";
import { spaced } from "./spacing.js";

export const CAUSE_MEANINGS: Record<Cause, [outcome: "fail" | "error", meaning: string]> = {
  brain: ["fail", "The brain was asked rightly, and lost, changed or held back evidence, or answered wrongly."],
  agent: ["fail", "The brain had the evidence, and the model missed, misread or invented it."],
  undetermined: ["fail", "The trace points at neither the brain nor the agent."],
  generator: ["error", "The model wrote no usable documents, so nothing was measured."],
  judge: ["error", "The judge gave no usable verdict, so nothing was measured."],
  infrastructure: ["error", "A connection, a limit or a stop got in the way, so nothing was measured."],
};

/** How many of a case's repetitions are searched for one with a certain cause. */
const SEARCHED = 20;

async function exampleOf(site: Site, runId: string, result: CaseResult, cause: Cause): Promise<CaseResult["example"]> {
  if (result.example?.cause === cause) return result.example;
  const [outcome] = CAUSE_MEANINGS[cause];
  const { items } = await site.store.listReps(runId, { test_id: result.test_id, outcome, limit: SEARCHED });
  return items.find((each) => each.cause === cause) ?? null;
}

/** A run's failures and errors by cause, with at most `most` cases under each. Each links to its evidence. */
export async function problemsByCause(site: Site, run: RunResults, gate: Gate, most: number): Promise<Html[]> {
  const isKnown = (each: CaseResult): number => Number(acceptedReason(gate, each.test_id) !== undefined);
  async function group(cause: Cause): Promise<Html> {
    const [outcome, meaning] = CAUSE_MEANINGS[cause];
    const cases = run.cases.filter((each) => each.causes[cause]).sort((a, b) => isKnown(a) - isKnown(b));
    async function item(result: CaseResult): Promise<Content> {
      const { test_id, causes, totals } = result;
      const example = await exampleOf(site, run.run_id, result, cause);
      const accepted = outcome === "fail" && acceptedReason(gate, test_id);
      return html`<li><div><b>${link(site, resultPlace(run.run_id, { test_id, example }), `${test_id}${example ? ` rep ${example.rep}` : ""}`)}</b><small>${causes[cause]} of ${counted(sumOf(totals), "repetition")}</small></div>
<p>${spaced(example?.reason ?? "", 400)} ${accepted && tag(`known failure: ${accepted}`)}</p></li>`;
    }
    const items = await pMap(cases.slice(0, most), item, QUERIES);
    return html`<div class="card flush"><h3 class="row">${badge(outcome, `cause: ${cause}`)} <span class="quiet">${meaning}</span></h3>
<ul class="problems lines">${items}${cases.length > most && html`<li class="quiet">and ${counted(cases.length - most, "more case")}</li>`}</ul></div>`;
  }
  const groups = await Promise.all(CAUSES.filter((cause) => run.cases.some((each) => each.causes[cause])).map(group));
  return groups.map((each) => html`${each}`);
}
