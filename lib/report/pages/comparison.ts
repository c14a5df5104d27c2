import { html } from "hono/html";
import { totalSpending } from "../../models/usage.js";
import { lossRows, rankingRows, resultText } from "../../results/bench-rows.js";
import { type Comparison, changesLine, compareRuns, isNotable, type Side } from "../../results/comparison.js";
import { findRun } from "../../results/find-run.js";
import { acceptedReason } from "../../results/gate.js";
import { ALPHA, type CaseChange, type Change } from "../../results/statistics/changes.js";
import { CHANGE_NAMES, chance, dollars, figure, modeText, passedOf, worstOf } from "../../results/wording.js";
import { NotFoundError } from "../../store/access.js";
import type { RunRecord, Totals } from "../../store/records.js";
import { counted, excerpt } from "../../system/plain-text.js";
import type { Page } from "./layout.js";
import { runAt } from "./lookup.js";
import {
  badge,
  type Column,
  type Content,
  dataTable,
  facts,
  fold,
  type Html,
  link,
  notice,
  outcomeBar,
  runLink,
  section,
  type Tone,
  tag,
  textTable,
  when,
} from "./parts.js";
import { GATE_TONES, scoreboard } from "./run-parts.js";
import { MissingPage, type PlaceOf, type Site } from "./site.js";

const TONES: Partial<Record<Change, Tone>> = {
  regressed: "fail",
  too_few: "error",
  unmeasured: "error",
  edited: "error",
  improved: "pass",
};

function chooser(runs: RunRecord[], a: string | undefined, b: string | undefined): Html {
  const targets = [
    ...new Set(runs.filter((run) => run.status === "finished" && !run.derived).map((run) => run.target)),
  ];
  function select(label: string, name: string, chosen: string | undefined): Html {
    const option = (value: string, text: string): Html =>
      html`<option value="${value}" ${value === chosen && "selected"}>${text}</option>`;
    const isListed = !chosen || targets.includes(chosen) || runs.some((run) => run.run_id === chosen);
    return html`<label class="stack"><span class="quiet">${label}</span><select name="${name}">${!isListed && chosen && option(chosen, chosen)}
<optgroup label="Runs">${runs.map((run) => option(run.run_id, `${run.run_id}: ${excerpt(run.target, 24)}, ${modeText(run)}, ${resultText(run)}`))}</optgroup>
<optgroup label="The newest finished run of a target">${targets.map((target) => option(target, excerpt(target, 50)))}</optgroup></select></label>`;
  }
  return html`<form class="row">${select("Baseline", "a", a)}${select("Candidate", "b", b)}<button>Compare</button></form>`;
}

function sideCard(site: Site, title: string, side: Side): Html {
  const { input, output, cost } = totalSpending(side.usage);
  return html`<div class="card stack side"><h2>${title}: ${excerpt(side.target, 60)}</h2>${scoreboard(side)}${facts([
    ["Run", runLink(site, side.run_id)],
    ["Started", when(side.started_at)],
    ["Agent", side.models.agent],
    ["Tokens", input + output > 0 && figure(input + output)],
    ["Cost", input + output > 0 && dollars(cost)],
  ])}</div>`;
}

const rankingSection = (comparison: Comparison): Html =>
  section(
    "Rankings",
    [
      textTable("Rankings", rankingRows(comparison)),
      lossRows(comparison).length > 0 && textTable("The largest losses", lossRows(comparison)),
    ],
    `A paired randomization test on each question's nDCG@10. A fall counts from p ≤ ${ALPHA}.`,
  );

function comparisonBody(site: Site, comparison: Comparison): Content {
  const { baseline, candidate, gate, caveats, cases, tested } = comparison;
  const result = ({ run_id }: Side, test_id: string, totals: Totals | null): Content =>
    totals
      ? link(site, { page: "repetitions", run_id, test_id }, badge(worstOf(totals), passedOf(totals)))
      : html`<small>absent</small>`;
  const columns: Column<CaseChange>[] = [
    ["case", ({ test_id }) => link(site, { page: "case", test_id }, test_id), "whole"],
    ["baseline", (row) => result(baseline, row.test_id, row.baseline)],
    ["candidate", (row) => result(candidate, row.test_id, row.candidate)],
    [
      "before and after",
      (row) =>
        html`<span class="pair">${[row.baseline, row.candidate].map((totals) => totals && outcomeBar(totals))}</span>`,
      "wide",
    ],
    [
      "change",
      ({ change, test_id }) =>
        html`<span class="toned ${TONES[change] ?? "pending"}">${TONES[change] ? html`<b>${CHANGE_NAMES[change]}</b>` : CHANGE_NAMES[change]}</span> ${acceptedReason(gate, test_id) && tag("known failure")}`,
    ],
    ...(cases.some((each) => isNotable(each) && each.p !== null)
      ? [["corrected p-value", ({ p }) => p !== null && chance(p), "number wide"] satisfies Column<CaseChange>]
      : []),
  ];
  const [told, quiet] = [cases.filter(isNotable), cases.filter((each) => !isNotable(each))];
  return [
    notice(html`<b>Gate ${gate.status}.</b> ${gate.reason}`, GATE_TONES[gate.status]),
    [...caveats, ...gate.remarks].map((text) => notice(text, "pending")),
    html`<div class="columns">${sideCard(site, "Baseline", baseline)}${sideCard(site, "Candidate", candidate)}</div>`,
    comparison.rankings
      ? rankingSection(comparison)
      : section(
          "Cases",
          [
            told.length > 0 && dataTable("Cases that differ or fail", told, columns),
            quiet.length > 0 &&
              html`<div class="card flush">${fold(`${counted(quiet.length, "case")} unchanged or not run`, dataTable("The other cases", quiet, columns), !told.length)}</div>`,
            tested > 0 &&
              html`<p class="quiet">${counted(tested, "case")} got Fisher's exact test, one-sided, with Holm's correction. A fall counts from p ≤ ${ALPHA}.</p>`,
          ],
          changesLine(comparison),
        ),
  ];
}

function whyNoBaseline(asked: string | undefined, { mode, target }: RunRecord): string {
  if (!asked) return `There is no earlier ${mode} run.`;
  if (asked === "latest") return "The store has no run but the candidate.";
  return asked === target
    ? `${asked} has no finished run but the candidate, and a comparison takes two.`
    : `${asked} has no finished run.`;
}

export async function comparisonPage(site: Site, { a, b }: PlaceOf<"comparison">): Promise<Page> {
  const page = (...body: Content[]): Page => ({ title: "Comparison", body: [html`<h1>Comparison</h1>`, body] });
  if (site.written?.comparison) return page(comparisonBody(site, site.written.comparison));
  const runs = (await site.store.listRuns({ limit: 100 })).items;
  if (runs.length < 2 && !(a && b)) return page(notice("A comparison takes two runs.", "pending"));
  /** Nothing for a name that is known and stands for no run here. */
  async function find(name: string, wanted?: Parameters<typeof findRun>[2]): Promise<RunRecord | undefined> {
    try {
      return await findRun(site.store, name, wanted);
    } catch (error) {
      if (!(error instanceof NotFoundError)) throw error;
      if (wanted?.except && name === "latest") return undefined;
      if (runs.some((run) => run.target === name)) return undefined;
      return runAt(site, name).catch((missing: unknown) => {
        throw missing instanceof MissingPage
          ? new MissingPage(missing.message, missing.meant, chooser(runs, a, b))
          : missing;
      });
    }
  }
  const candidate = await find(b ?? "latest");
  if (!candidate)
    return page(chooser(runs, a, b), notice(`${b} has no finished run. Choose another candidate.`, "pending"));
  const { workload = "cases" } = candidate;
  const earlier = runs.filter(
    (run) =>
      run.mode === candidate.mode && (run.workload ?? "cases") === workload && run.started_at < candidate.started_at,
  );
  const baseline = a
    ? await find(a, { mode: candidate.mode, workload, except: candidate.run_id })
    : (earlier.find((run) => run.target === candidate.target) ?? earlier[0]);
  const form = chooser(runs, a ?? baseline?.run_id, b ?? candidate.run_id);
  if (!baseline)
    return page(form, notice(`${whyNoBaseline(a, candidate)} Choose ${a ? "another" : "a"} baseline.`, "pending"));
  if ((baseline.workload ?? "cases") !== workload || (baseline.mode !== candidate.mode && workload !== "bench"))
    return page(
      form,
      notice(
        `The baseline is a ${modeText(baseline)} run and the candidate a ${modeText(candidate)} run. Their scores measure different things, so they are not compared.`,
      ),
    );
  const [before, after] = await Promise.all([site.open(baseline), site.open(candidate)]);
  return page(form, comparisonBody(site, compareRuns(before.results, after.results, site.known)));
}
